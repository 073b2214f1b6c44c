function gpus(    n) {
  print heading("HOST_NAME gpuid gpu_model gpu_mode gpu_temp gpu_ecc gpu_ut gpu_mut gpu_power" \
    " gpu_mtotal gpu_mused gpu_pstate gpu_status gpu_error")
  fill(cell, "GPU_MODEL=Simulated GPU_MODE=0 GPU_TEMP=41C GPU_ECC=0 GPU_UT=80% GPU_MUT=30%")
  fill(cell, "GPU_POWER=250000 GPU_MTOTAL=80G GPU_MUSED=512M GPU_PSTATE=0 GPU_STATUS=ok GPU_ERROR=-")
  for (n = 1; n <= hostCount; n++) {
    if (condition[hosts[n]] == "unavail") continue
    fill(cell, "GPUID=0 HOST_NAME=" hosts[n])
    print cells(cell)
    cell["GPUID"] = 1
    cell["HOST_NAME"] = " "
    print cells(cell)
  }
}

END {
  if (ENVIRON["GPUS"] != "") {
    gpus()
    exit
  }
  countSlots()
  print heading("HOST_NAME status r15s r1m r15m ut pg ls it tmp swp mem")
  fill(cell, "STATUS=ok PG=0.0 IO=20 LS=0 IT=30 TMP=900G SWP=4096M MEM=480G")
  for (n = 1; n <= hostCount; n++) {
    busy = runningOn[hosts[n]] + 0
    cell["HOST_NAME"] = hosts[n]
    cell["R15S"] = cell["R1M"] = cell["R15M"] = busy ".0"
    cell["UT"] = int(100 * busy / 64) "%"
    print condition[hosts[n]] == "unavail" ? hosts[n] bar "unavail" : cells(cell)
  }
}
