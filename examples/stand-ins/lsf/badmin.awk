function history(    n, field, asked, found) {
  for (n = 1; n <= chosenCount; n++) asked[chosen[n]] = 1
  for (n = 1; n <= eventCount; n++) {
    split(events[n], field, "\t")
    if (!(field[2] in asked)) continue
    found = 1
    wrap(field[1] ": Host <" field[2] "> " field[3] " by administrator <" field[4] ">" \
      (field[6] == "" ? "" : (ibm ? " " : ". ") field[6]) ".")
  }
  if (!found) complain("No matching event found")
}

function record(host, action) {
  printf "%s\t%s\t%s\t%s\t%s\t%s\n", ENVIRON["NOW"], host, action, ENVIRON["ADMIN"], \
    lock, ENVIRON["COMMENT"] >>"events"
  close("events")
}

function refuse(reason) {
  failed = 1
  return "Host control failed.: " reason
}

function closeHost(host) {
  if (lock != "" && holds(host, lock)) return refuse("Lock ID is already attached")
  # Lava says "done", and keeps the first comment.
  if (ibm || locks[host] == "") record(host, "closed")
  return "done"
}

function openHost(host) {
  if (condition[host] == "unavail") return refuse("Slave batch daemon internal error")
  if (lock != "" && !holds(host, lock)) return refuse("Lock ID is not attached")
  if (locks[host] != "") record(host, "opened")
  return condition[host] == "closed_Full" ? "done : host remains closed due to job limit;  " : "done"
}

END {
  verb = ENVIRON["VERB"]
  lock = ENVIRON["LOCK"]
  # With no name, LSF acts on the local host; here that is the first.
  if (choose(ENVIRON["NAMES"] != "" ? ENVIRON["NAMES"] : verb == "hhist" ? "all" : hosts[1]) != "") {
    complain("Bad host name, host group name or cluster name")
    quit(255)
  }
  if (verb == "hhist") {
    history()
    quit(0)
  }
  for (n = 1; n <= chosenCount; n++) {
    host = chosen[n]
    if (ENVIRON["DENIED"] != "") answer = refuse("User permission denied")
    else answer = verb == "hclose" ? closeHost(host) : openHost(host)
    complain((verb == "hclose" ? "Close <" : "Open <") host "> ...... " answer)
  }
  quit(failed ? 255 : 0)
}
