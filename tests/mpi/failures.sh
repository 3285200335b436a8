#!/usr/bin/env bash
# Usage: failures.sh COMMAND...; the command starts the program of failures.cpp on several ranks.
command=("$@")
status=0

# check_failure SCENARIO MESSAGE: the job must fail with MESSAGE, and not wait until the timeout.
check_failure() {
  local output code
  output=$(timeout 60 "${command[@]}" "$1" 2>&1)
  code=$?
  if ((code == 0 || code == 124)) || [[ $output != *"$2"* ]]; then
    printf '%s: expected a failure with "%s", found exit code %d and:\n%s\n' "$1" "$2" $code "$output"
    status=1
  fi
}

check_failure caught_outside_session "cannot read the input"
check_failure caught_inside_session "rank 1 has ended its session, but rank 0 waits for it"
check_failure return_code "MPI_Isend returned error"
check_failure null_communicator "communicator is MPI_COMM_NULL"
check_failure other_thread "at least MPI_THREAD_SERIALIZED"
check_failure not_initialized "MPI is not initialized"
check_failure thread_level "the run has 2 threads on each rank, but MPI provides MPI_THREAD_SINGLE"
exit $status
