from sumcomp.cli.main import main

raise SystemExit(main())
