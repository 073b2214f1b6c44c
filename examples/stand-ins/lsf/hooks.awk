# The long format of bqueues and of bapp. Lava ignores the host keys.
{
  if (!($1 in lines)) names[++nameCount] = $1
  lines[$1] = lines[$1] ($2 == "" || (!ibm && $2 ~ /^HOST_/) ? "" : $2 ":  " $3 "\n")
}

END {
  for (n = 1; n <= nameCount; n++) {
    if (n > 1) print DASHES
    print "\n" (FILENAME == "queues" ? "QUEUE" : "APPLICATION NAME") ": " names[n]
    print "  -- No description provided.\n"
    if (FILENAME == "queues") print "USERS:  all\nHOSTS:  all"
    print lines[names[n]]
  }
}
