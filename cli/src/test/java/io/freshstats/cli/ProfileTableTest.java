package io.freshstats.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshstats.analysis.ColumnDistribution;
import io.freshstats.analysis.StoredDistributions;
import io.freshstats.model.TableName;
import io.freshstats.store.Store;
import io.freshstats.table.StorageInfo;
import io.freshstats.table.TableInfo;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.Warehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTableTest {
    private static final String ROWS = "SELECT range::INT id, (hash(range) %% 1000 * (hash(range) %% 7))::INT amount,"
            + " CASE WHEN range %% 10 < 7 THEN 'Atlantis' WHEN range %% 10 < 9 THEN 'c' || range %% 50 END country FROM range(%d, %d)";

    @TempDir
    Path folder;

    private final Map<String, String> variables = new HashMap<>();
    private Warehouse warehouse;
    private String table;

    @BeforeEach
    void createTable() {
        String metastore = MetastoreServer.shared(MetastoreServer.Version.HMS3).uri();
        variables.put("FRESHSTATS_METASTORE", metastore);
        variables.put("FRESHSTATS_STORE", folder.resolve("store.db").toString());
        warehouse = new Warehouse(metastore, folder);
        table = warehouse.name("t");
        warehouse.createTable("t", "id int, amount int, country string", "p int");
        warehouse.addPartitions("t", "p=0", "p=1", "p=2");
        IntStream.range(0, 3).forEach(p -> write(p, "a", p * 2000, p * 2000 + 2000));
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    private void write(int partition, String file, int from, int to) {
        warehouse.writeParquet("t", "p=" + partition, file, ROWS.formatted(from, to));
    }

    private Cli run(String... arguments) {
        return Cli.run(variables, arguments);
    }

    private JsonNode profile(String... more) {
        return run(Stream.concat(Stream.of("profile", "--table", table, "--json"), Stream.of(more))
                        .toArray(String[]::new))
                .exited(0)
                .json();
    }

    private void keepDistributions() throws IOException {
        variables.put(
                "FRESHSTATS_CONFIG",
                Files.writeString(folder.resolve("config.yaml"), "histograms: [Amount, country]")
                        .toString());
    }

    private String storeAsText() throws IOException {
        return Files.readString(folder.resolve("store.db"), StandardCharsets.ISO_8859_1);
    }

    @Test
    void aProfileReadsOnlyWhatTheSummariesLackAndLeavesNoTrace() throws IOException {
        long event = warehouse.lastEventId();
        JsonNode scanned = profile("--partition", "p >= 1", "--columns", "ID,country");
        assertThat(scanned.at("/scanned/files").asInt()).isEqualTo(2);
        assertThat(scanned.path("columns").findValuesAsText("name")).containsExactly("id", "country");
        assertThat(scanned.at("/columns/0/min").asText()).isEqualTo("2000");
        assertThat(warehouse.lastEventId()).isEqualTo(event);

        run("compute", table).exited(0);
        JsonNode stored = profile("--partition", "p >= 1", "--columns", "id,country", "--sample", "10");
        assertThat(stored.at("/scanned/files").asInt()).isZero();
        assertThat(stored.path("columns")).isEqualTo(scanned.path("columns"));

        write(1, "b", 6000, 7000);
        JsonNode grown = profile();
        assertThat(grown.at("/scanned/files").asInt()).isEqualTo(1);
        assertThat(grown.path("rows").asInt()).isEqualTo(7000);
        assertThat(profile("--sample", "50").path("method").asText()).isEqualTo("sampled");

        assertThat(run("profile", "--table", table, "--distributions").exited(0).out())
                .contains("country (string): 10.0% NULL, exact", "Quantiles, each rank within 0.7%", "Histogram")
                .containsPattern("Atlantis +70.0%  #{30}");
        assertThat(storeAsText()).doesNotContain("Atlantis");
    }

    @Test
    void keptDistributionsStayTrueThroughARandomHistory() throws IOException {
        keepDistributions();
        Random random = new Random(7);
        warehouse.addPartitions(
                "t", IntStream.range(3, 36).mapToObj(p -> "p=" + p).toArray(String[]::new));
        IntStream.range(3, 36).forEach(p -> write(p, "a", p * 100, p * 110));
        for (int step = 0; step < 5; step++) {
            int from = random.nextInt(50_000);
            write(random.nextInt(36), random.nextBoolean() ? "a" : "f" + step, from, from + random.nextInt(9000));
            Warehouse.delete(
                    warehouse.folder("t", "p=" + (3 + random.nextInt(33))).resolve("a"));
            run("compute", table).exited(0);
            String range = "p between %d and %d".formatted(random.nextInt(3), 30 + random.nextInt(6));

            JsonNode profile = profile("--distributions", "--columns", "amount,country", "--partition", range);

            assertThat(profile.at("/scanned/files").asInt()).isZero();
            assertMatchesSql(
                    profile, "FROM read_parquet('%s/*/*') WHERE %s".formatted(warehouse.folder("t", ""), range));
        }
        long event = warehouse.lastEventId();
        assertThat(run("compute", table, "--json").exited(0).out()).doesNotContain("Atlantis");
        assertThat(warehouse.lastEventId()).isEqualTo(event);
        assertThat(warehouse.table("t").getParameters().keySet())
                .anyMatch(key -> key.contains("colStats.amount.histogram"));
        assertThat(warehouse.table("t").toString()).doesNotContain("Atlantis");
    }

    private void assertMatchesSql(JsonNode profile, String rows) {
        List<Long> exact = warehouse.query("SELECT count(*), count_if(country = 'Atlantis') " + rows);
        assertThat(profile.path("rows").asLong()).isEqualTo(exact.get(0));
        assertThat(profile.at("/columns/1/frequent/0/value").asText()).isEqualTo("Atlantis");
        assertThat(profile.at("/columns/1/frequent/0/count").asLong()).isEqualTo(exact.get(1));
        assertThat(profile.at("/columns/0/quantiles")).hasSize(7).allSatisfy(quantile -> {
            List<Long> around = warehouse.query("SELECT count_if(amount < %1$s), count_if(amount <= %1$s) %2$s"
                    .formatted(quantile.path("value").asText(), rows));
            assertThat(quantile.path("rank").asDouble())
                    .isBetween(
                            (double) around.get(0) / exact.get(0) - 0.015,
                            (double) around.get(1) / exact.get(0) + 0.015);
        });
    }

    @Test
    void theAdvisorLearnsOfATopValueFromTheStore() throws IOException {
        keepDistributions();
        run("compute", table).exited(0);
        assertThat(storedDistributions().orElseThrow().topValueShares())
                .containsEntry("country", 0.7)
                .doesNotContainKey("id");
    }

    @Test
    void theStoreHasDistributionsOnlyWhileTheyAreKept() throws IOException {
        run("compute", table).exited(0);
        assertThat(storedDistributions()).isEmpty();

        keepDistributions();
        run("compute", table).exited(0);
        assertThat(storedDistributions().orElseThrow().columns()).hasSize(2);

        // A column that has Spark's histogram goes on keeping its quantiles. A string has none.
        variables.remove("FRESHSTATS_CONFIG");
        run("compute", table).exited(0);
        assertThat(storedDistributions().orElseThrow().columns())
                .extracting(ColumnDistribution::name)
                .containsExactly("amount");
    }

    private Optional<StoredDistributions> storedDistributions() {
        try (Store store = Store.open(folder.resolve("store.db").toString())) {
            return store.tables().find(TableName.parse(table)).flatMap(StoredDistributions::of);
        }
    }

    @Test
    void showPrintsOnlyTheNamedColumns() {
        run("compute", table).exited(0);
        assertThat(run("show", table, "--columns", "Country", "--json")
                        .exited(0)
                        .json()
                        .path("columns")
                        .findValuesAsText("name"))
                .containsExactly("country");
        assertThat(run("show", table, "--columns", "contry").err()).contains("Did you mean 'country'?");
    }

    @Test
    void aWrongRequestNamesItsRemedy() {
        assertThat(run("profile").exited(2).err()).contains("either a PATH or --table");
        assertThat(run("profile", folder.toString(), "--partition", "p=1")
                        .exited(2)
                        .err())
                .contains("needs --table");
        assertThat(run("profile", "--table", table, "--sample", "5", "--distributions")
                        .exited(2)
                        .err())
                .contains("Leave out the sample");
        assertThat(run("profile", "--table", table, "--group", "id,contry").err())
                .contains("Did you mean 'country'?");
    }

    @Test
    void icebergPartitionsAreSelectedByTheFieldsThatAllFilesHave() {
        TableInfo info = new TableInfo(
                TableName.parse("lake.db.t"),
                "ICEBERG",
                0,
                List.of(),
                List.of(),
                new StorageInfo("", "", "", Map.of()),
                Map.of());
        List<String> groups = List.of(
                "day=2027-01-01 (spec 0) parquet",
                "day=2027-01-02/bucket=9 (spec 1) orc",
                "day=(null)/bucket=10 (spec 1) orc");

        assertThat(FileGroupSelector.select(info, groups, List.of("day > '2027-01-01'")))
                .containsExactly(groups.get(1));
        assertThat(FileGroupSelector.select(info, groups.subList(1, 3), List.of("bucket > 9")))
                .containsExactly(groups.get(2));
        assertThatThrownBy(() -> FileGroupSelector.select(info, groups, List.of("bucket=9")))
                .hasMessageContaining("bucket");
    }
}
