package io.freshstats.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.freshstats.testbed.Checkout;
import io.freshstats.testbed.FaultyBucket;
import io.freshstats.testbed.KafkaServer;
import io.freshstats.testbed.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Rewrites the launcher's list of shared classes, from those that typical commands and the service load. */
final class ClassListTraining {
    private static final Path CLASS_LIST = Checkout.root().resolve("deploy/src/main/archive/lib/startup.classlist");
    private static final String HINTED_QUERY = """
            SELECT a.l_shipmode, count(DISTINCT a.l_partkey), sum(CASE WHEN b.l_tax > 0 THEN b.l_quantity * 2 ELSE 0 END)
            FROM %1$s a JOIN /* +BROADCAST */ (SELECT * FROM %1$s WHERE l_comment LIKE 'a%%') b ON a.l_orderkey = b.l_orderkey
            WHERE a.l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1995-01-01' + INTERVAL 30 DAYS
              AND a.l_linenumber IN (1, 2) AND EXISTS (SELECT 1 FROM %1$s c WHERE c.l_suppkey = a.l_suppkey)
            GROUP BY a.l_shipmode HAVING count(*) > 1 ORDER BY 2 DESC LIMIT 10;
            """;

    private final CommandRig rig;

    /** A line that starts with @ describes a lambda, and comes after the classes that it needs. */
    private final Set<String> lines = new TreeSet<>(
            Comparator.comparing((String line) -> line.startsWith("@")).thenComparing(Comparator.naturalOrder()));

    ClassListTraining(CommandRig rig) {
        this.rig = rig;
    }

    void run() throws Exception {
        String kafka = KafkaServer.start().address();
        runCommands(kafka);
        runService(kafka);
        record(List.of("rollback", rig.table()));
        record(List.of("drop", rig.table()));
        List<String> list = new ArrayList<>(List.of("# Written by ./freshstats bench cold-start --train"));
        list.addAll(lines);
        Files.write(CLASS_LIST, list);
        System.out.println("Wrote " + lines.size() + " lines to " + CLASS_LIST);
    }

    private void runCommands(String kafka) throws Exception {
        String table = rig.table();
        FaultyBucket bucket = FaultyBucket.serve(rig.tableFolder(), Duration.ZERO);
        Path s3 = rig.folder.write(
                "s3.yaml",
                new ObjectMapper().writeValueAsString(Map.of("hadoopProperties", bucket.hadoopProperties())));
        Path script = rig.folder.write("hinted.sql", HINTED_QUERY.formatted(table));
        for (List<String> command : List.of(
                List.of("--help"),
                List.of("compute", table),
                List.of("compute", table, "--json"),
                List.of("show", table),
                List.of("show", table, "--json"),
                List.of("profile", rig.tableFolder().toString(), "--json"),
                List.of("profile", FaultyBucket.URI + "/", "--config", s3.toString()),
                List.of("history", table),
                List.of("audit", "--fix"),
                List.of("doctor", "--kafka", kafka),
                List.of("sql", "SHOW COLUMN STATS " + table),
                List.of("hints", script.toString(), "--explain", "--json"))) {
            record(command);
        }
        bucket.close();
    }

    /** The service takes one event, and shows its pages. */
    private void runService(String kafka) throws Exception {
        int port = Ports.free();
        Path config = rig.folder.write("serve.yaml", "httpPort: " + port);
        Path loaded = rig.folder.resolve("service.classlist");
        Process serve = rig.start(
                listingTo(loaded),
                List.of("serve", "--kafka", kafka, "--config", config.toString()),
                rig.folder.resolve("service.log"));
        try {
            record(List.of("notify", rig.table(), "--kafka", kafka, "--wait"));
            for (String path : List.of("/", "/tables/" + rig.table(), "/api/v1/tables/" + rig.table(), "/metrics")) {
                try (InputStream page = URI.create("http://" + Ports.HOST + ":" + port + path)
                        .toURL()
                        .openStream()) {
                    page.transferTo(OutputStream.nullOutputStream());
                }
            }
        } finally {
            serve.destroy();
            serve.waitFor();
        }
        addClasses(loaded);
    }

    private void record(List<String> command) throws Exception {
        Path loaded = rig.folder.resolve("command.classlist");
        rig.land(1);
        rig.run(listingTo(loaded), command);
        addClasses(loaded);
    }

    private static String listingTo(Path loaded) {
        return CommandRig.JDK_CLASSES_ONLY + " -XX:DumpLoadedClassList=" + loaded;
    }

    private void addClasses(Path loaded) throws IOException {
        Files.readAllLines(loaded).stream()
                .filter(line -> !line.startsWith("#") && !line.contains(" source: ") && !line.contains("/$Proxy"))
                .forEach(line -> lines.add(line.replaceAll(" id: \\d+$", "")));
    }
}
