from mechbridge.referee.intake.throttle import BURST, PER_SECOND, Throttle


def test_the_throttle_refills_and_counts_each_user_apart():
    now = [0]
    throttle = Throttle(lambda: now[0])
    assert sum(throttle.admits("ada") for _ in range(1000)) == BURST
    assert throttle.admits("bo")
    now[0] += 2
    assert sum(throttle.admits("ada") for _ in range(1000)) == 2 * PER_SECOND
