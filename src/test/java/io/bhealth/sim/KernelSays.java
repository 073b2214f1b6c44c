package io.bhealth.sim;

import java.util.Collections;
import java.util.List;

/**
 * The lines that Linux 6.12 and NVIDIA's GPU driver log for an event. A device is a PCI address.
 */
public final class KernelSays {
  /** An on-board adapter with the fabric's driver and no RDMA device. */
  public static final String MANAGEMENT_ADAPTER = "0000:01:00.0";

  private KernelSays() {}

  /** Each way in which firmware is found to have stopped. */
  public static List<List<String>> hangs(String device) {
    return List.of(
        List.of(
            mlx5(device, "poll_health:834", "device's health compromised - reached miss count")),
        List.of(
            mlx5(
                device,
                "print_health_info:431",
                "Health issue observed, unrecoverable hardware error, severity(3) ERROR:"),
            mlx5(device, "print_health_info:445", "irisc_index 0"),
            mlx5(device, "print_health_info:446", "synd 0x8: unrecoverable hardware error")),
        List.of(
            mlx5(device, "poll_health:819", "Fatal error 3 detected"),
            mlx5(device, "mlx5_health_try_recover:345", "health recovery failed")),
        commandTimeout(device));
  }

  public static List<String> recoveredFault(String device) {
    return List.of(
        mlx5(device, "poll_health:819", "Fatal error 5 detected"),
        "mlx5_core " + device + ": health recovery succeeded");
  }

  public static List<String> commandTimeout(String device) {
    return List.of(
        mlx5(
            device,
            "wait_func:1172",
            "CREATE_DCT(0x710) timeout. Will cause a leak of a command resource"));
  }

  public static List<String> recoveredTimeout(String device) {
    return List.of(
        mlx5(
            device,
            "wait_func_handle_exec_timeout:1141",
            "cmd[3]: CREATE_QP(0x500) recovered after timeout"));
  }

  /** Another monitor reads what it may not. */
  public static List<String> refusedAccess(String device, int times) {
    return Collections.nCopies(
        times,
        mlx5(
            device,
            "mlx5_cmd_out_err:808",
            "ACCESS_REG(0x805) op_mod(0x1) failed, status bad operation(0x2), syndrome (0x305684), err(-22)"));
  }

  public static List<String> slotPower(String device) {
    return List.of(
        mlx5(device, "mlx5_pcie_event:301", "Detected insufficient power on the PCIe slot (27W)."));
  }

  public static List<String> correctedPcieError(String device) {
    String head = "mlx5_core " + device + ": ";
    return List.of(
        "pcieport 0000:00:01.0: AER: Correctable error message received from " + device,
        head + "PCIe Bus Error: severity=Correctable, type=Physical Layer, (Receiver ID)",
        head + "   [ 0] RxErr                  (First)");
  }

  /** Lines in which a user has put the words of a fault: as a process's name, or as a file's. */
  public static List<String> forgeries(String device) {
    String fault = hangs(device).get(0).get(0);
    String segfault = "[4242]: segfault at 0 ip 000055d0c0de1139 sp 00007ffd2f1c3a50 error 6 in ";
    String denied =
        "audit: type=1400 audit(1767571200.123:77): apparmor=\"DENIED\" operation=\"open\" name=\"/tmp/";
    return List.of(
        ("x " + device + ":") + segfault + "a.out[55d0c0de1000+1000]",
        "NVRM: Xid (PCI:" + segfault + "0000:9b:00): 79, pid=1[55d0c0de1000+1000]",
        "a.out" + segfault + fault + "[55d0c0de1000+1000]",
        "a.out" + segfault + "\\x0a3,9999999,1,-;" + fault + "[55d0c0de1000+1000]",
        denied + fault + "\"",
        denied + xid(79).get(0) + "\"");
  }

  /** An Xid, and the clean-up that follows it. */
  public static List<String> xid(int code) {
    String head = "NVRM: Xid (PCI:0000:9b:00): ";
    return List.of(
        head
            + code
            + (code == 79
                ? ", pid='<unknown>', name=<unknown>, GPU has fallen off the bus."
                : ", pid=4242, name=python3, Ch 00000008"),
        head + "45, pid=4242, name=python3, Ch 00000009");
  }

  public static List<String> outOfMemory(int pid, boolean atALimit) {
    return List.of(
        "solver invoked oom-killer: gfp_mask=0xcc0(GFP_KERNEL), order=0, oom_score_adj=0",
        "oom-kill:constraint=CONSTRAINT_%s,nodemask=(null),cpuset=/,mems_allowed=0-1,task_memcg=/lsf,task=solver,pid=%d,uid=1000"
            .formatted(atALimit ? "MEMCG" : "NONE", pid),
        "%s of memory: Killed process %d (solver) total-vm:98304000kB, anon-rss:65536000kB, file-rss:0kB, shmem-rss:0kB, UID:1000 pgtables:128000kB oom_score_adj:0"
            .formatted(atALimit ? "Memory cgroup out" : "Out", pid));
  }

  public static List<String> machineCheck(int pid) {
    return List.of(
        "mce: [Hardware Error]: Machine check events logged",
        "Memory failure: 0x3c9a12: Sending SIGBUS to solver:"
            + pid
            + " due to hardware memory corruption");
  }

  /** What fills a log. */
  public static List<String> firewall() {
    return List.of("IN=eno1 OUT= SRC=192.0.2.7 DST=192.0.2.255 LEN=78 PROTO=UDP SPT=137 DPT=137");
  }

  private static String mlx5(String device, String function, String message) {
    return "mlx5_core " + device + ": " + function + ":(pid 0): " + message;
  }
}
