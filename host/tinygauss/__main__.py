from tinygauss.cli import main

main()
