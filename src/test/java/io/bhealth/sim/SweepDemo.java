package io.bhealth.sim;

import static io.bhealth.sim.Demo.say;

import io.bhealth.lsf.Dialect;
import java.nio.file.Path;
import java.time.Duration;

/** The demo's second story: faults that only a switch can see, on a small fabric in ibsim. */
final class SweepDemo {
  private SweepDemo() {}

  static void run(Path folder) {
    if (!Ibsim.isInstalled()) {
      say(
          "\nSkipped a switch-side fault: it needs ibsim-utils, libumad2sim0, opensm and infiniband-diags.");
      return;
    }
    say("\nA second cluster has 4 hosts on 2 leaves in ibsim, with the real OpenSM and tools.");
    SimCluster cluster = new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 4, 1, Duration.ZERO);
    try (Ibsim fabric = Ibsim.start(folder.resolve("ibsim"), new FatTree(4, 2, 1))) {
      fabric.serve(cluster);
      cluster.bhealth("sweep").ok();
      cluster.catchUp(0);
      cluster.dispatch("201", "user1", "cfd-wing", "n02", "n03");
      cluster.poll();
      say("During job 201, what n03 sends arrives damaged, and n03 itself counts nothing.");
      fabric.set("leaf02", 1, "SymbolErrorCounter", 500);
      say("An uplink drops packets too.");
      fabric.set("leaf01", 3, "PortXmitDiscards", 420);
      cluster.catchUp(0.4);
      cluster.finish("201");
      cluster.bhealth("sweep", "--load", "job 201").ok();
      cluster.poll();
    }
    Demo.show(cluster, "What the switches saw", "sweep", "diff");
    Demo.show(cluster, "The switch end of a job's cables", "job", "201");
    Demo.show(cluster, "The cable closes its host, and the uplink nothing", "actions");
  }
}
