function event(text) { wrap(WHEN ": " text ";") }

function dispatch(    slots, count, list) {
  count = split(job["EXEC_HOST"], slots, ":")
  list = "<" replace(job["EXEC_HOST"], ":", "> <") ">"
  if (ibm) event("Dispatched " count " Task(s) on Host(s) " list ", Allocated " count " Slot(s) on Host(s) " list)
  else event("Dispatched to " (count > 1 ? count " Hosts/Processors " : "") list)
  event("Starting (Pid 1000)")
  if (job["EXEC_CWD"] != "") event("Running with execution home </home/" job["USER"] ">, Execution CWD <" job["EXEC_CWD"] ">")
}

# The state has no times, so every finished job is in every span.
function summaries(    n, found) {
  for (n = 1; n <= jobCount; n++) {
    load(jobs[n])
    if (job["STAT"] !~ /DONE|EXIT/) continue
    if (!found++) {
      print "Summary of time in seconds spent in various states:"
      print "JOBID   USER    JOB_NAME  PEND    PSUSP   RUN     USUSP   SSUSP   UNKWN   TOTAL"
    }
    print job["JOBID"] (job["JOBINDEX"] + 0 ? "[" job["JOBINDEX"] "]" : "") " " job["USER"] " " \
      job["JOB_NAME"] " 5       0       900     0       0       0       905       "
  }
  return found
}

END {
  if (ENVIRON["ENDED"] != "") {
    if (summaries()) exit
    jobCount = 0
  }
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
    if (ibm && job["STAT"] ~ /DONE|EXIT/) {
      print "\nMEMORY USAGE:\nMAX MEM: 2 Gbytes;  AVG MEM: 900 Mbytes; MEM Efficiency: 50.00%"
      print "\nCPU USAGE:\nCPU PEAK: 1.50 ;  CPU PEAK DURATION: 60 second(s)"
      print "CPU AVERAGE EFFICIENCY: 45.00% ;  CPU PEAK EFFICIENCY: 75.00%"
    }
    print "\nSummary of time in seconds spent in various states by  " WHEN
    print "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL"
    print "  5        0        900      0        0        0        905"
  }
}
