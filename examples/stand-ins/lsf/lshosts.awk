END {
  print heading("HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES")
  fill(cell, "TYPE=X86_64 MODEL=Simulated CPUF=100.0 NCPUS=64 MAXMEM=512G MAXSWP=4096M SERVER=Yes")
  fill(cell, "NPROCS=2 NCORES=32 NTHREADS=1 MAXTMP=1.5T RESOURCES=()")
  for (n = 1; n <= hostCount; n++) {
    cell["HOST_NAME"] = hosts[n]
    print cells(cell)
  }
}
