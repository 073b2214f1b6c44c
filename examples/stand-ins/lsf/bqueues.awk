END {
  countSlots()
  queues["normal"] = 1
  for (queue in pendingIn) queues[queue] = 1
  for (queue in runningIn) queues[queue] = 1
  title = heading("QUEUE_NAME PRIO STATUS MAX JL/U JL/P JL/H NJOBS PEND RUN SUSP")
  print bar == "|" ? replace(title, "PRIO", "PRIORITY") : title
  fill(cell, "PRIO=30 STATUS=Open:Active MAX=4096 JL_U=1024 JL_P=1 JL_H=64 SUSP=0")
  fill(cell, "JL/U=1024 JL/P=1 JL/H=64")
  for (queue in queues) {
    cell["QUEUE_NAME"] = queue
    cell["PEND"] = pendingIn[queue] + 0
    cell["RUN"] = runningIn[queue] + 0
    cell["NJOBS"] = cell["PEND"] + cell["RUN"]
    print cells(cell)
  }
}
