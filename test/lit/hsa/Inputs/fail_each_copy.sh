#!/bin/sh
# Runs a command once for each copy that it makes on the software agent, with that copy failing.
copy=1
while :; do
  output=$(SIMULATED_HSA_FAILING_COPY=$copy "$@" 2>&1)
  result="status $?: $output"
  case $result in
  "status 1: software agent: this copy will fail"*"sluice: error: "*"a copy has failed"*) ;;
  "status 0: ") break ;;
  *) echo "copy $copy: $result" && exit 1 ;;
  esac
  copy=$((copy + 1))
done
# Each program copies its data in and out.
test $copy -gt 2
