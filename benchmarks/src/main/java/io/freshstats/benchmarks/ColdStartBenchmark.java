package io.freshstats.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Times whole commands, each in a new process, with and without class-data sharing. Each {@code compute} finds one new
 * month of lineitem.
 *
 * <p>With {@code --train} it times nothing, and rewrites the launcher's list of the classes that commands load.
 */
public final class ColdStartBenchmark {
    private static final int RUNS = 5;

    private final CommandRig rig;

    private ColdStartBenchmark(CommandRig rig) {
        this.rig = rig;
    }

    public static void main(String[] arguments) throws Exception {
        CommandRig rig = new CommandRig();
        if (List.of(arguments).contains("--train")) {
            new ClassListTraining(rig).run();
        } else {
            new ColdStartBenchmark(rig).measure();
        }
    }

    private void measure() throws Exception {
        rig.run("", List.of("compute", rig.table()));
        Map<String, List<String>> commands = new LinkedHashMap<>();
        commands.put("--help", List.of("--help"));
        commands.put("compute, one new partition", List.of("compute", rig.table()));
        commands.put("show", List.of("show", rig.table()));
        Timing.header("Command", "Seconds", "Without class-data sharing", "Ratio");
        for (Map.Entry<String, List<String>> command : commands.entrySet()) {
            List<Double> shared = new ArrayList<>();
            List<Double> plain = new ArrayList<>();
            for (int round = 0; round < RUNS; round++) {
                shared.add(time("", command.getValue()));
                plain.add(time(CommandRig.JDK_CLASSES_ONLY, command.getValue()));
            }
            double seconds = Timing.median(shared);
            Timing.row(command.getKey(), seconds, Timing.median(plain), Timing.median(plain) / seconds);
        }
    }

    private double time(String javaOptions, List<String> arguments) throws Exception {
        if (arguments.contains("compute")) {
            rig.land(1);
        }
        return Timing.seconds(() -> rig.run(javaOptions, arguments));
    }
}
