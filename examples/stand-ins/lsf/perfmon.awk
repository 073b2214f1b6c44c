function share(name, current, total) {
  return "{\"name\": \"" name "\", \"current\": \"" current "%\", \"total\": \"" total "%\"}"
}

# The figures of the nth record are 100 n and a little, so that each is told from the others.
{
  count = split("Processed requests: mbatchd,Job information queries,Host information queries," \
    "Queue information queries,Job submission requests,Jobs submitted,Jobs dispatched," \
    "Jobs completed,Jobs sent to remote cluster,Jobs accepted from remote cluster," \
    "Scheduling interval in second(s),Matching host criteria,Job buckets,Jobs reordered", names, ",")
  print "{\"num\": " count + 2 ", \"record\": ["
  for (n = 1; n <= count; n++)
    printf "{\"name\": \"%s\", \"current\": %d, \"max\": %d, \"min\": %d, \"avg\": %d, \"total\": %d},\n", \
      names[n], 100 * n + 3, 100 * n + 4, 100 * n + 1, 100 * n + 2, 100 * n + 99
  print share("Slot utilization", "75.00", "60.00") ",\n" share("Memory utilization", "25.00", "20.00")
  print "], \"period\": " $2 ", \"start\": " $1 ", \"end\": " $1 "}"
}
