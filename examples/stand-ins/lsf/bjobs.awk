function quoted(text,    code) {
  text = replace(replace(text, "\\", "\\\\"), "\"", "\\\"")
  if (text ~ /[\001-\037]/)
    for (code = 1; code < 32; code++) text = replace(text, sprintf("%c", code), sprintf("\\u%04x", code))
  return "\"" text "\""
}

function jsonRecord(    names, count, i, text) {
  count = split(toupper(ENVIRON["FIELDS"]), names, " ")
  for (i = 1; i <= count; i++)
    text = text (i > 1 ? ",\n" : "") "      \"" names[i] "\":" quoted(job[names[i]])
  return "    {\n" text "\n    }"
}

function wideRow() {
  return sprintf("%-7s %-7s %-5s %-10s %-11s ", job["JOBID"], job["USER"], job["STAT"], job["QUEUE"], "master") \
    padded(job["EXEC_HOST"] == "" ? "   -" : job["EXEC_HOST"], 11) " " padded(job["JOB_NAME"], 10) " Jan  1 00:00"
}

# Some awks cannot sprintf a long string.
function padded(text, width) { return text substr("           ", 1, width - length(text)) }

function longEntry(    text, slots, count, list) {
  text = DASHES "\n\n" job["heading"] "Status <" job["STAT"] ">, Queue <" job["QUEUE"] ">, Command <./run>\n" \
    WHEN ": Submitted from host <master>, CWD <$HOME>" files() ";"
  if (job["EXEC_HOST"] == "") return text
  count = split(job["EXEC_HOST"], slots, ":")
  list = " on Host(s) <" replace(job["EXEC_HOST"], ":", "> <") ">"
  return text "\n" WHEN ": Started " count " Task(s)" list ", Allocated " count " Slot(s)" list \
    ", Execution Home </home/" job["USER"] ">, Execution CWD <" \
    (job["EXEC_CWD"] == "" ? "/home/" job["USER"] : job["EXEC_CWD"]) ">;"
}

function usage() {
  running = job["STAT"] == "RUN"
  job["FROM_HOST"] = "master"
  job["PROJ_NAME"] = "default"
  job["RUN_TIME"] = (running ? 600 : 0) " second(s)"
  job["CPU_USED"] = running ? "540 second(s)" : ""
  job["MEM"] = running ? "1.5 Gbytes" : ""
  job["SWAP"] = running ? "0 Mbytes" : ""
  job["TIME_LEFT"] = running ? "0:50 L" : ""
  job["IDLE_FACTOR"] = running ? "0.90" : ""
  job["%COMPLETE"] = running ? "16.67% L" : ""
}

END {
  title = toupper(heading())
  form = ENVIRON["FORM"]
  for (n = 1; n <= jobCount; n++) {
    load(jobs[n])
    if (!job["known"]) continue
    if (!idCount && ENVIRON["FINISHED"] == "" && job["STAT"] ~ /DONE|EXIT/) continue
    listed[job["JOBID"]] = 1
    usage()
    if (form == "fields") out[++outCount] = cells(job)
    else out[++outCount] = form == "json" ? jsonRecord() : form == "long" ? longEntry() : wideRow()
  }
  for (n = 1; n <= idCount; n++) {
    if (ids[n] in listed) continue
    code = 255
    absent = "Job <" ids[n] "> is not found"
    if (form == "json") out[++outCount] = "    {\"JOBID\":\"" ids[n] "\",\"ERROR\":\"" absent "\"}"
    else complain(absent)
  }
  if (form == "json") {
    print "{\n  \"COMMAND\":\"bjobs\",\n  \"JOBS\":" outCount + 0 ",\n  \"RECORDS\":["
    for (n = 1; n <= outCount; n++) print out[n] (n < outCount ? "," : "")
    print "  ]\n}"
    quit(outCount ? code : 255)
  }
  if (!outCount && !idCount) {
    complain(ENVIRON["FINISHED"] == "" ? "No unfinished job found" : "No job found")
    quit(254)
  }
  if (outCount && form == "fields") print title
  if (outCount && form == "wide")
    print "JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME"
  for (n = 1; n <= outCount; n++) print out[n]
  quit(code)
}
