package io.bhealth;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ROWS =
      List.of(
          "model exec",
          "window judge closing congestion",
          "config spool lsf ib store notify logs",
          "evaluator",
          "host poller report",
          "web metrics setup",
          "agent",
          "cli hook");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.bhealth");

  @Test
  void everyClassIsInARow() {
    classes().should().resideInAnyPackage(packages(String.join(" ", ROWS))).check(PRODUCT);
  }

  @Test
  void aPackageDependsOnlyOnRowsAboveItsOwn() {
    for (int row = 0; row < ROWS.size(); row++) {
      String[] ownRowAndBelow = packages(String.join(" ", ROWS.subList(row, ROWS.size())));
      for (String own : packages(ROWS.get(row))) {
        String[] forbidden =
            Arrays.stream(ownRowAndBelow)
                .filter(other -> !other.equals(own))
                .toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .allowEmptyShould(true)
            .check(PRODUCT);
      }
    }
  }

  @Test
  void theRulesUseNoFilesAndNoClock() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(ROWS.get(1)))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio.file..", "java.net..", "io.bhealth.exec..")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Clock.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }

  @Test
  void hostsLoadNoneOfTheManagementSide() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("hook host agent"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.bhealth.store..",
            "io.bhealth.evaluator..",
            "io.bhealth.lsf..",
            "picocli..",
            "org.flywaydb..",
            "org.slf4j..",
            "com.fasterxml.jackson.databind..")
        .allowEmptyShould(true)
        .check(PRODUCT);
  }

  private static String[] packages(String names) {
    return Arrays.stream(names.split(" "))
        .map(name -> "io.bhealth." + name + "..")
        .toArray(String[]::new);
  }
}
