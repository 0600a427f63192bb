package io.freshstats.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows in docs/architecture.md. Maven's module order holds the rest. */
class ArchitectureTest {
    private static final JavaClasses SHIPPED = new ClassFileImporter()
            .withImportOption(
                    location -> !location.contains("/test-classes/") && !location.contains("io/freshstats/testbed/"))
            .importPackages("io.freshstats");

    @ParameterizedTest
    @CsvSource(textBlock = """
            org.apache.hadoop.hive.metastore.., io.freshstats.metastore..
            org.apache.thrift..,                io.freshstats.metastore..
            org.apache.spark..,                 io.freshstats.scan.spark..
            scala..,                            io.freshstats.scan.spark..
            org.apache.parquet..,               io.freshstats.scan..
            org.apache.orc..,                   io.freshstats.scan..
            org.jdbi..,                         io.freshstats.store..
            org.apache.kafka..,                 io.freshstats.service..
            io.javalin..,                       io.freshstats.service..
            picocli..,                          io.freshstats.cli..
            """)
    void libraryStaysInItsPackage(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackage(home)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(SHIPPED);
    }

    @Test
    void scanKnowsNeitherTheStoreNorTheMetastore() {
        noClasses()
                .that()
                .resideInAnyPackage("io.freshstats.scan..", "io.freshstats.sample..", "io.freshstats.summary..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.freshstats.store..", "io.freshstats.metastore..", "io.freshstats.publish..")
                .check(SHIPPED);
    }

    @Test
    void hintAdvisorOnlyReads() {
        noClasses()
                .that()
                .resideInAPackage("io.freshstats.hints..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.freshstats.publish..", "io.freshstats.refresh..", "io.freshstats.store..")
                .check(SHIPPED);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.freshstats.(*)..").should().beFreeOfCycles().check(SHIPPED);
    }
}
