function event(text) { wrap(WHEN ": " text ";") }

function dispatch(    slots, count, list) {
  count = split(job["EXEC_HOST"], slots, ":")
  list = "<" replace(job["EXEC_HOST"], ":", "> <") ">"
  if (ibm) event("Dispatched " count " Task(s) on Host(s) " list ", Allocated " count " Slot(s) on Host(s) " list)
  else event("Dispatched to " (count > 1 ? count " Hosts/Processors " : "") list)
  event("Starting (Pid 1000)")
  if (job["EXEC_CWD"] != "") event("Running with execution home </home/" job["USER"] ">, Execution CWD <" job["EXEC_CWD"] ">")
}

function files() {
  if (job["OUTPUT_FILE"] == "") return ""
  return ", Output File <" job["OUTPUT_FILE"] ">, Error File <" job["ERROR_FILE"] ">"
}

END {
  if (!jobCount) {
    print "No matching job found"
    exit 255
  }
  for (n = 1; n <= jobCount; n++) {
    load(jobs[n])
    if (n > 1) print DASHES
    print ""
    if (ibm) wrap(job["heading"] "Command <./run>")
    else print job["heading"] "Command <./run>"
    event("Submitted from host <master>, to Queue <" job["QUEUE"] ">, CWD <$HOME>" files())
    if (job["EXEC_HOST"] != "") dispatch()
    if (job["STAT"] == "DONE") event("Done successfully. The CPU time used is 0.0 seconds")
    if (job["STAT"] == "EXIT") event("Exited with exit code 1. The CPU time used is 0.0 seconds")
    print "\nSummary of time in seconds spent in various states by  " WHEN
    print "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL"
    print "  0        0        0        0        0        0        0"
  }
}
