#!/bin/sh
# nightly.sh LOG COMMAND...: run COMMAND unless an earlier run with this LOG is still going.
# It prints only when someone should look, so cron sends mail only then.
log=${1:?usage: nightly.sh LOG COMMAND...}
shift

# The output's own lock does not reach S3, so this one covers the whole command.
exec 9>>"$log.lock"
if ! flock -n 9; then
    echo "Not started: the previous run is still going. See $log."
    exit 75
fi

before=$(date | tee -a "$log" >/dev/null && wc -l <"$log")
"$@" >>"$log" 2>&1 9>&-
status=$?
case $status in
    0) exit 0 ;;
    3) echo "Finished, but some new input could not be read." ;;
    *) echo "Failed with status $status. Put right the cause, and the next run finishes the work." ;;
esac
tail -n "+$before" "$log" | tail -n 50
exit $status
