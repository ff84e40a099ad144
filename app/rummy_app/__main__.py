from rummy_app.cli import main

main()
