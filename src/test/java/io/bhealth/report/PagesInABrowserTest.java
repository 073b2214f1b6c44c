package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Browser;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.web.WebServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every page in Chromium. With {@code -Dscreenshots=FOLDER} it keeps a picture of each. */
@Integration
class PagesInABrowserTest {
  private static final List<String> PAGES =
      List.of(
          "/",
          "/hosts",
          "/hosts/n1",
          "/hosts/n1/ticket",
          "/jobs",
          "/jobs?since=soon",
          "/jobs/2",
          "/fabric",
          "/fabric?switch=leaf1",
          "/fabric/ticket?link=leaf1/8",
          "/congestion",
          "/incidents",
          "/suspects",
          "/report",
          "/search?q=n");

  private static final String SIDEWAYS =
      """
      return [document.documentElement, ...document.querySelectorAll('.scroll:has(> .tight)')]
          .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent.trim().slice(0, 60))
      """;

  /** A page need not link to itself, and what is typed or quoted stays as it is. */
  private static final String UNLINKED =
      """
      const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT), found = [];
      while (walker.nextNode()) {
        const text = walker.currentNode;
        if (/`|\\b(n\\d+|leaf\\d|spine1)\\b/.test(text.data) && !text.parentElement.closest('a, bdi, code, pre, h1, svg, .remark, #timeline')) found.push(text.data.trim());
      }
      return found
      """;

  private static StoredCluster cluster;
  private static WebServer server;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    browser = new Browser(dir.resolve("browser"));
    cluster = PagesTest.troubled(dir, new ScriptedFabric(4));
    cluster.text("note", "n1", "INC4411, `cable` <b>ordered</b>");
    cluster.lsfLists("closed_Adm", "n1", "n9");
    cluster.lsfLists("unavail", "n10");
    server = PagesTest.serve(cluster);
    // These wait for their count, which the pages then show.
    List.of("/api/v1/report", "/api/v1/suspects").forEach(PagesInABrowserTest::open);
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      browser.close();
      server.close();
      cluster.close();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {390, 1280})
  void everyPageFitsLinksItsPlacesAndFollowsTheTheme(int width) throws IOException {
    browser.resize(width, 844);
    SoftAssertions each = new SoftAssertions();
    for (String page : PAGES) {
      open(page);
      Set<String> backgrounds = new HashSet<>();
      for (String theme : List.of("light", "dark")) {
        browser.turn(theme);
        backgrounds.add(
            browser.run("return getComputedStyle(document.body).backgroundColor").asText());
        if (System.getProperty("screenshots") != null) {
          browser.screenshot(
              Path.of(
                  System.getProperty("screenshots"),
                  "%02d-%d-%s.png".formatted(PAGES.indexOf(page), width, theme)));
        }
      }
      each.assertThat(backgrounds).as(page).hasSize(2);
      each.assertThat(browser.run(SIDEWAYS)).as("sideways on " + page).isEmpty();
      each.assertThat(browser.run(UNLINKED)).as("unlinked on " + page).isEmpty();
      each.assertThat(browser.console()).as(page).allMatch(line -> line.contains("status of 400"));
    }
    each.assertAll();
  }

  @Test
  void aNoteStaysAsItWasTyped() {
    for (String page : List.of("/", "/hosts", "/hosts/n1", "/hosts/n1/ticket")) {
      open(page);
      assertThat(browser.texts("main").get(0)).as(page).contains("INC4411, `cable` <b>ordered</b>");
    }
  }

  @Test
  void theOverviewRefreshesItselfAndSaysWhenItCannot() {
    open("/");
    cluster.text("note", "n2", "seen it");
    browser.run("document.querySelector('[name=q]').value = 'typed'; return refresh()");

    assertThat(browser.texts(".remark")).anyMatch(note -> note.contains("seen it"));
    assertThat(browser.run("return [document.querySelector('[name=q]').value, stale.hidden]"))
        .hasToString("[\"typed\",true]");

    browser.run("window.fetch = () => Promise.reject(); return refresh()");
    assertThat(browser.run("return stale.hidden").asBoolean()).isFalse();
  }

  private static void open(String path) {
    browser.open("http://127.0.0.1:" + server.port() + path);
  }
}
