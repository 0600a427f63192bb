package io.freshstats.benchmarks;

import io.freshstats.testbed.Checkout;
import io.freshstats.testbed.Lineitem;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.MetastoreServer.Version;
import io.freshstats.testbed.Scratch;
import io.freshstats.testbed.Warehouse;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Runs the packaged commands on lineitem in a real metastore, where months of about 7,500 rows land on request. */
final class CommandRig {
    /** The Java option that keeps the launcher's shared classes from being used. */
    static final String JDK_CLASSES_ONLY =
            "-XX:SharedArchiveFile=" + Path.of(System.getProperty("java.home"), "lib/server/classes.jsa");

    private static final String TABLE = "lineitem";
    private static final int FINDINGS = 3;
    private static final int MONTHS_AT_FIRST = 60;

    final Scratch folder = new Scratch("cold-start");
    private final String metastore = MetastoreServer.start(Version.HMS3).uri();
    private final Warehouse warehouse = new Warehouse(metastore, folder.path());
    private final Deque<String> toLand = new ArrayDeque<>();

    CommandRig() throws Exception {
        Lineitem.write(tableFolder(), 0.1).forEach(month -> toLand.add(Lineitem.PARTITION_KEY + "=" + month));
        warehouse.createTable(TABLE, String.join(", ", Lineitem.COLUMNS), Lineitem.PARTITION_KEY + " string");
        land(MONTHS_AT_FIRST);
    }

    String table() {
        return warehouse.name(TABLE);
    }

    Path tableFolder() {
        return warehouse.folder(TABLE, "");
    }

    void land(int months) {
        String[] partitions = new String[months];
        for (int i = 0; i < months; i++) {
            partitions[i] = toLand.remove();
        }
        warehouse.addPartitions(TABLE, partitions);
    }

    /** Findings are no failure. */
    void run(String javaOptions, List<String> arguments) throws IOException, InterruptedException {
        Path errors = folder.resolve("errors");
        int code = start(javaOptions, arguments, errors).waitFor();
        if (code != 0 && code != FINDINGS) {
            throw new IllegalStateException(arguments + " failed: " + Files.readString(errors));
        }
    }

    Process start(String javaOptions, List<String> arguments, Path errors) throws IOException {
        List<String> command = new ArrayList<>(List.of(Checkout.launcher().toString()));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(Redirect.DISCARD).redirectError(errors.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.matches("(FRESHSTATS|HIVE|HADOOP)_.*"));
        environment.put("JAVA_OPTS", javaOptions);
        environment.put("FRESHSTATS_METASTORE", metastore);
        environment.put("FRESHSTATS_STORE", folder.resolve("freshstats.db").toString());
        return builder.start();
    }
}
