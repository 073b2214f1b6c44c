# Reads the state's tables, and holds what the commands share.
BEGIN {
  ibm = ENVIRON["DIALECT"] == "IBM"
  WHEN = "Thu Jan  1 00:00:00"
  DASHES = "------------------------------------------------------------------------------"
  idCount = split(ENVIRON["IDS"], ids, " ")
  for (i = 1; i <= idCount; i++) wanted[ids[i]] = 1
}

FILENAME == "hosts" {
  if (!($1 in condition)) hosts[++hostCount] = $1
  condition[$1] = $2
}

FILENAME == "aliases" { official[$1] = $2 }

FILENAME == "groups" {
  members[$1] = $2
  if ($3) for (i = split($2, parts, " "); i; i--) condensedAs[parts[i]] = $1
}

# locks[host] lists the host's lock ids, each behind a blank; "-" is the closure without one.
FILENAME == "events" {
  events[++eventCount] = $0
  lastComment[$2] = $6 $7
  id = $5 == "" ? "-" : $5
  if ($3 == "closed") {
    if (!holds($2, id)) locks[$2] = locks[$2] " " id
    lockRow[$2, id] = sprintf(" %-10s %s  %-10s \"%s\"", id, $1, $4, $6)
    lockComment[$2, id] = $6
  } else if (id == "-") {
    locks[$2] = ""
  } else {
    kept = ""
    count = split(locks[$2], parts, " ")
    for (i = 1; i <= count; i++) if (parts[i] != id) kept = kept " " parts[i]
    locks[$2] = kept
  }
}

FILENAME == "jobs" && (!idCount || ($1 in wanted)) {
  if (!(($1, $2) in jobAt)) jobAt[$1, $2] = ++jobCount
  jobs[jobAt[$1, $2]] = $0
}

function holds(host, lock) { return index(locks[host] " ", " " lock " ") > 0 }

function isDown(host) { return condition[host] == "unavail" || condition[host] == "unreach" }

function status(host) { return locks[host] != "" && !isDown(host) ? "closed_Adm" : condition[host] }

function complain(text) { print text | "cat >&2" }

function quit(code) {
  close("cat >&2")
  exit code
}

# Fills chosen[] from host names, aliases, group names and "all". Returns the first unknown name.
function choose(names,    words, count, i, group, size, j) {
  count = split(names, words, " ")
  for (i = 1; i <= count; i++) {
    if (words[i] == "all") {
      for (j = 1; j <= hostCount; j++) chosen[++chosenCount] = hosts[j]
    } else if (words[i] in members) {
      size = split(members[words[i]], group, " ")
      for (j = 1; j <= size; j++) chosen[++chosenCount] = group[j]
    } else if (words[i] in condition) {
      chosen[++chosenCount] = words[i]
    } else if (words[i] in official && official[words[i]] in condition) {
      chosen[++chosenCount] = official[words[i]]
    } else {
      return words[i]
    }
  }
  return ""
}

# Breaks at 79 columns, in mid-word. Lava loses a blank that falls at the break.
function wrap(text) {
  while (length(text) > 79) {
    print substr(text, 1, 79)
    text = substr(text, 80)
    if (!ibm) sub(/^ /, "", text)
    text = "                     " text
  }
  print text
}

function replace(text, from, to,    done, at) {
  while ((at = index(text, from)) > 0) {
    done = done substr(text, 1, at - 1) to
    text = substr(text, at + length(from))
  }
  return done text
}

# Fills job[] with the fields of one line of the jobs table.
function load(line,    field, name) {
  split(line, field, "\t")
  name = replace(replace(replace(field[8], "\\n", "\n"), "\\t", "\t"), "\\b", "\\")
  job["JOBID"] = field[1]
  job["JOBINDEX"] = field[2]
  job["USER"] = field[3]
  job["QUEUE"] = field[4]
  job["STAT"] = field[5]
  job["EXEC_HOST"] = field[6]
  job["EXEC_CWD"] = field[9]
  job["OUTPUT_FILE"] = field[10]
  job["ERROR_FILE"] = field[11]
  job["known"] = field[7] + 0
  job["JOB_NAME"] = name (field[2] + 0 ? "[" field[2] "]" : "")
  job["heading"] = "Job <" field[1] (field[2] + 0 ? "[" field[2] "]" : "") ">, Job Name <" \
    job["JOB_NAME"] ">, User <" field[3] ">, Project <default>, "
}

# The output files of job[], as the long formats name them.
function files() {
  if (job["OUTPUT_FILE"] == "") return ""
  return ", Output File <" job["OUTPUT_FILE"] ">, Error File <" job["ERROR_FILE"] ">"
}

# Prints the heading for the fields of -o, parted by bars; without -o, the given one.
function heading(wide,    fields) {
  fields = ENVIRON["FIELDS"]
  bar = sub(/ delimiter=.*/, "", fields) ? "|" : "  "
  columnCount = split(fields == "" ? wide : fields, columns, " ")
  for (column = 1; column <= columnCount; column++) cell[toupper(columns[column])] = columns[column]
  return cells(cell)
}

# One row under that heading.
function cells(values,    text, value) {
  for (column = 1; column <= columnCount; column++) {
    value = values[toupper(columns[column])]
    text = text (column > 1 ? bar : "") (value == "" ? "-" : value)
  }
  return text
}

# Fills an array from "NAME=value NAME=value".
function fill(values, text,    pairs, pair, i) {
  for (i = split(text, pairs, " "); i; i--) {
    split(pairs[i], pair, "=")
    values[pair[1]] = pair[2]
  }
}

# Counts the slots of running jobs by host and by queue, and pending jobs by queue.
function countSlots(    n, i, slots) {
  for (n = 1; n <= jobCount; n++) {
    load(jobs[n])
    if (job["STAT"] == "PEND") pendingIn[job["QUEUE"]]++
    if (job["STAT"] != "RUN") continue
    for (i = split(job["EXEC_HOST"], slots, ":"); i; i--) {
      runningOn[slots[i]]++
      runningIn[job["QUEUE"]]++
    }
  }
}
