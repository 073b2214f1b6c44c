function row(name, word) {
  if (ENVIRON["FORM"] == "short") {
    name = substr(name, 1, 18)
    sub(/_.*/, "", word)
  }
  cell["HOST_NAME"] = name
  if (ENVIRON["FIELDS"] != "") print cells(cell)
  else printf "%-18s %-15s   32     64 %6d %6d      0      0      0\n", name, word, runningOn[name], runningOn[name]
}

function comments(host,    held, count, i) {
  if (!ibm) {
    if (lastComment[host] != "") print "ADMIN ACTION COMMENT:  " lastComment[host] "\n"
  } else if (locks[host] == " -") {
    if (lockComment[host, "-"] != "") wrap(" ADMIN ACTION COMMENT: \"" lockComment[host, "-"] "\"")
  } else if (locks[host] != "") {
    print " ADMIN ACTION COMMENTS:\n LockId     EventTime            Admin      Comment"
    count = split(locks[host], held, " ")
    for (i = 1; i <= count; i++) print lockRow[host, held[i]]
  }
}

function block(host) {
  print "HOST  " host
  print "STATUS           CPUF  JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV DISPATCH_WINDOW"
  printf "%-14s 100.00    32     64      0      0      0      0      0      -\n\n", status(host)
  print " LOAD THRESHOLD USED FOR SCHEDULING:"
  print "           r15s   r1m  r15m   ut      pg    io   ls    it    tmp    swp    mem"
  print " loadSched   -     -     -     -       -     -    -     -     -      -      -  "
  print " loadStop    -     -     -     -       -     -    -     -     -      -      -  \n"
  comments(host)
  print ""
}

END {
  unknown = choose(ENVIRON["NAMES"] == "" ? "all" : ENVIRON["NAMES"])
  if (unknown != "") {
    complain(unknown ": Bad host name, host group name or cluster name")
    quit(255)
  }
  countSlots()
  if (ENVIRON["FIELDS"] != "") {
    print toupper(heading())
    fill(cell, "NGPUS=2 NGPUS_ALLOC=1 NGPUS_EXCL_ALLOC=1 NGPUS_SHARED_ALLOC=0")
    fill(cell, "NGPUS_SHARED_JEXCL_ALLOC=0 NGPUS_EXCL_AVAIL=1 NGPUS_SHARED_AVAIL=1")
  } else if (ENVIRON["FORM"] != "long")
    print "HOST_NAME          STATUS          JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV "
  for (n = 1; n <= chosenCount; n++) {
    host = chosen[n]
    if (ENVIRON["FORM"] == "long") block(host)
    else if (!ibm || ENVIRON["EXPAND"] != "" || !(host in condensedAs)) row(host, status(host))
    else if (!shown[condensedAs[host]]++) row(condensedAs[host], "ok")
  }
}
