from bneditor.cli.main import main

raise SystemExit(main())
