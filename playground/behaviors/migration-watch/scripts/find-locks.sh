#!/bin/sh
# A plain CREATE INDEX blocks bookings until it is done.
grep -rin 'create index' migrations 2>/dev/null | grep -iv concurrently || true
