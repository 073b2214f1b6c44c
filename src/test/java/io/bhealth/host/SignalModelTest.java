package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.campaign.Dice;
import io.bhealth.model.Catalogue;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignalModelTest {
  @Test
  void theAdaptersAreSpreadAsThoseOfTheRealFabric() {
    List<ModelAdapter> adapters =
        new ModelFabric(4_885, 1, new Dice(1)).watched.stream().map(one -> one.adapter).toList();

    assertThat(adapters.stream().filter(one -> one.rawBer > 4e-9).count())
        .isBetween(2_420L, 2_465L);
    assertThat(adapters.stream().filter(one -> one.rawBer > 1e-7).count()).isBetween(23L, 27L);
    assertThat(adapters.stream().filter(one -> one.rawBer > 1e-6).count()).isBetween(7L, 9L);
    assertThat(adapters.stream().filter(one -> one.effectiveBer > 1e-13).count()).isBetween(3L, 5L);
  }

  @Test
  void fewAdaptersWarnAndNoneCloses() {
    SignalModel.Healthy healthy = SignalModel.healthy(4_885, 1, 1, new Dice(1));

    assertThat(healthy.meetsTargets()).as(healthy.toString()).isTrue();
    assertThat(healthy.bySignal()).containsKeys(Catalogue.RAW_BER, ModelFabric.LIKE_PORTS);
  }

  @Test
  void cablesThatDecayOverDaysWarnHoursBeforeTheirFirstLoss() {
    SignalModel.Leads leads = SignalModel.leads(10, SignalModel.DECAYS.get(0), new Dice(1));

    assertThat(leads.minutes()).hasSize(10).allMatch(lead -> lead > 2 * 60);
  }
}
