from soccer_ha.cli import main

main()
