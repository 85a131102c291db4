from mechbridge.cli import main

main(prog_name="mechbridge")
