package io.bhealth.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Integration;
import io.bhealth.testing.Requires;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class IbsimTest {
  @Test
  void theRealToolsSeeTheTopologyAndEveryChange(@TempDir Path folder) {
    Requires.that(Ibsim.isInstalled(), "ibsim, OpenSM or infiniband-diags is not installed");
    FatTree tree = new FatTree(4, 2, 2).link("leaf02", 2, FatTree.up(100, 4));
    try (Ibsim fabric = Ibsim.start(folder, tree)) {
      assertThat(fabric.run("ibnetdiscover").ok().stdout())
          .containsPattern("\\(a088c20300000040\\).*\"n04 mlx5_0\" lid 8 4xEDR");

      fabric.set("leaf02", 1, "SymbolErrorCounter", 500);
      assertThat(fabric.run("perfquery", "" + tree.lid("leaf02"), "1").ok().stdout())
          .containsPattern("SymbolErrorCounter:\\.+500");

      fabric.unlink("leaf02", 1);
      assertThat(fabric.run("ibnetdiscover").stdout()).doesNotContain("n03");
      fabric.relink("leaf02", 1).width("leaf02", 1, 2);
      assertThat(fabric.run("ibnetdiscover").stdout()).contains("\"n03 mlx5_0\" lid 7 2xHDR");
      fabric.width("leaf02", 1, 4);
      assertThat(fabric.run("ibnetdiscover").stdout()).contains("\"n03 mlx5_0\" lid 7 4xHDR");

      fabric.stopSubnetManager();
      assertThat(fabric.run("ibqueryerrors").stdout()).isEmpty();
    }
  }
}
