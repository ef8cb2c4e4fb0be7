description: The PostgreSQL client, for looking at the test database.
executable: psql
installHint: apt-get install postgresql-client
