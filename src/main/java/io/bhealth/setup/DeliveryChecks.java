package io.bhealth.setup;

import io.bhealth.config.Config;
import io.bhealth.config.DeliveryConfig;
import io.bhealth.exec.Background;
import io.bhealth.host.LoginKey;
import io.bhealth.host.Proc;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Notice;
import io.bhealth.model.Words;
import io.bhealth.spool.Parcel;
import io.bhealth.spool.Pass;
import io.bhealth.spool.PollerClient;
import io.bhealth.spool.Receipt;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tries the way over HTTP to each poller. It is tried once, and other checks use what it found. */
final class DeliveryChecks {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final String START =
      "on the management host: systemctl status bhealth-poll; it needs delivery.listen, and that port open";

  private interface Call {
    String to(PollerClient poller) throws IOException;
  }

  private final Site site;
  private volatile @Nullable Duration pollerAhead;
  private volatile @Nullable Notice notice;

  DeliveryChecks(Site site) {
    this.site = site;
  }

  /** Whether a poller signed a receipt with this host's key. */
  boolean works() {
    return pollerAhead != null;
  }

  Optional<Duration> pollerAhead() {
    return Optional.ofNullable(pollerAhead);
  }

  /** As the gate would get it. */
  Optional<Notice> notice() {
    return Optional.ofNullable(notice).or(() -> site.spool().flatMap(Spool::readNotice));
  }

  Result roundTrip() throws IOException {
    Config config = site.config();
    if (config.delivery().urls().isEmpty()) {
      return withoutUrls();
    }
    SiteKey key = site.key().orElse(null);
    if (key == null) {
      return Result.unknown("needs the key", null);
    }
    String host = new Proc(config.host().procPath()).hostName();
    return tryEach(
        config.spool().isPresent(),
        poller -> {
          Receipt receipt = poller.deliver(key, host, Parcel.of(List.of()), false, PATIENCE);
          pollerAhead = Duration.between(site.clock().instant(), receipt.time());
          try {
            notice = poller.notice(key, host, PATIENCE);
          } catch (PollerClient.RefusedException noneYet) {
            // The notice has a check of its own.
          }
          return "a signed request went to " + poller.url() + " and back";
        });
  }

  /** Stands for the spool's check of the key, where there is none. */
  Result sameKey() {
    Path folder = site.config().host().stateDir().resolve("rejected");
    String[] rejected = Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
    if (rejected.length > 0) {
      return Result.warn(
          "the poller could not use "
              + Words.count(rejected.length, "record")
              + " of this host, as after a change of key",
          "see why with journalctl -t bhealth, and then empty " + folder);
    }
    return works()
        ? Result.ok("the poller's receipt is signed with this key")
        : Result.unknown("needs an answer from the poller", null);
  }

  /** For a login node. */
  Result questions() throws IOException {
    if (site.config().delivery().urls().isEmpty()) {
      return Result.fail(
          "delivery.urls is empty, so users cannot ask", "set it to the poller's address");
    }
    Path file = site.config().delivery().loginKeyFile();
    if (site.config().isLoginNode() && !site.machine().isRoot() && !Files.isReadable(file)) {
      return Result.unknown(
          "no ordinary user should read " + file, "run doctor as root to check it");
    }
    Pass.Signer signer;
    try {
      signer =
          Pass.signer(LoginKey.of(site.config()), Pass.Purpose.QUESTION, site.machine().user());
    } catch (IOException e) {
      return Result.fail(
          FileProblems.describe(e),
          "run `bhealth login-key` on the management host, and copy its file to "
              + file
              + " with mode 0600");
    }
    return tryEach(
        false,
        poller -> {
          poller.ask(signer, new byte[0], PATIENCE);
          return poller.url() + " takes questions from here";
        });
  }

  private Result withoutUrls() throws IOException {
    String remedy =
        "set delivery.listen and delivery.urls, on the management network: see docs/delivery.md";
    Path spool = site.config().spool().orElse(null);
    if (spool == null) {
      return site.is(Role.EXECUTION)
          ? Result.fail(
              "spool_dir is off and delivery.urls is empty, so no record leaves this host", remedy)
          : Result.skipped("delivery.urls is empty");
    }
    return FabricMounts.typeOf(spool, site.config().host().procPath())
        .map(
            type ->
                Result.warn(
                    "the spool is the only way to the poller, and is on "
                        + type
                        + ": over the fabric, a host with a dead link cannot report it",
                    remedy))
        .orElse(Result.skipped("delivery.urls is empty, so records go by the spool alone"));
  }

  private Result tryEach(boolean hasAnotherWay, Call call) {
    List<Background<Result>> tries = new ArrayList<>();
    DeliveryConfig delivery = site.config().delivery();
    for (PollerClient poller :
        PollerClient.ofEach(delivery.urls(), delivery.caFile(), site.clock())) {
      tries.add(Background.start(() -> tryOne(poller, call)));
    }
    List<Result> results = tries.stream().map(Background::result).toList();
    String all = results.stream().map(Result::message).collect(Collectors.joining("\n"));
    Set<Result.Status> seen = results.stream().map(Result::status).collect(Collectors.toSet());
    if (seen.contains(Result.Status.FAIL)) {
      return Result.fail(
          all, "copy the management host's key again; if it was changed, restart the poller");
    }
    String remedy =
        START
            + (site.config().delivery().tls() == null && !all.contains("https://")
                ? ""
                : ". With TLS, each URL needs https:// and a name that is in the certificate, and delivery.ca_file its authority");
    if (!seen.contains(Result.Status.OK) && !hasAnotherWay) {
      return Result.fail(all, remedy);
    }
    return seen.contains(Result.Status.OK) && !seen.contains(Result.Status.WARN)
        ? Result.ok(all)
        : Result.warn(all, remedy);
  }

  private static Result tryOne(PollerClient poller, Call call) {
    try {
      return Result.ok(call.to(poller));
    } catch (IOException e) {
      String problem = FileProblems.describe(e);
      if (e instanceof PollerClient.RefusedException refusal && refusal.isStandingBy()) {
        return Result.skipped(problem);
      }
      return e instanceof PollerClient.RefusedException refusal && refusal.isForItsSignature()
          ? Result.fail(problem, START)
          : Result.warn(problem, START);
    }
  }
}
