#!/bin/sh
# Creates a timestamped migration and prints its path.
set -eu

case "${1:-}" in
  '' | *[!a-z0-9-]*)
    echo 'Usage: new-migration.sh <name-in-kebab-case>' >&2
    exit 2
    ;;
esac

file="db/migrations/$(date -u +%Y%m%d%H%M%S)-$1.sql"
mkdir -p db/migrations
cat > "$file" <<'SQL'
-- Give up rather than make bookings queue behind a lock.
SET lock_timeout = '2s';

SQL
echo "$file"
