from vecbattle.cli import main

main(prog_name="vecbattle")
