from calltide.cli import main

main()
