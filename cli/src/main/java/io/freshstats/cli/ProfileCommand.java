package io.freshstats.cli;

import io.freshstats.analysis.Analysis;
import io.freshstats.analysis.ProfileRequest;
import io.freshstats.analysis.Profiler;
import io.freshstats.analysis.TableProfiler;
import io.freshstats.iceberg.IcebergPath;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.scan.ScanTask;
import io.freshstats.scan.run.Formats;
import io.freshstats.table.FileFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "profile", description = "Print the statistics of a file, a folder or a table, and publish nothing.")
final class ProfileCommand extends BaseCommand {
    @Parameters(
            paramLabel = "PATH",
            arity = "0..1",
            description =
                    "A local path, or a location such as hdfs://... or s3a://... It may be an Iceberg table's folder or metadata file.")
    private @Nullable String path;

    @Option(
            names = "--table",
            paramLabel = "DB.TABLE",
            description = "A catalog's table, in place of PATH. What the store has summarised is not read again.")
    private @Nullable TableName table;

    @Option(
            names = "--partition",
            paramLabel = "EXPR",
            description = "Only the table's partitions with this name, or that match this predicate. Repeatable.")
    private List<String> partitions = List.of();

    @Option(
            names = "--distributions",
            description = "Also draw each column's histogram, quantiles and most frequent values.")
    private boolean distributions;

    @Option(
            names = "--group",
            paramLabel = "a,b",
            description = "Also count the combinations of these columns' values. Repeatable.")
    private List<String> groups = List.of();

    @Option(names = "--columns", paramLabel = "a,b", description = "Read only these columns; '' means rows alone.")
    private @Nullable List<String> columns;

    @Mixin
    private SampleOptions sampleOptions;

    @Option(
            names = "--schema",
            paramLabel = "'id int, ...'",
            description = "The columns. Delimited text and CSV need it.")
    private @Nullable String schema;

    @Option(
            names = "--serde",
            paramLabel = "KEY=VALUE",
            description = "A SerDe or table property, such as field.delim=, or skip.header.line.count=1. Repeatable.")
    private Map<String, String> serde = Map.of();

    @Option(
            names = "--format",
            paramLabel = "NAME",
            description = "parquet, orc, avro, json, text or csv. By default each file's name or first bytes tell.")
    private @Nullable FileFormat format;

    @Override
    int run(App app) {
        ProfileRequest request = new ProfileRequest(
                Optional.ofNullable(columns).map(Text::items),
                sampleOptions.sample(),
                distributions,
                groups.stream().map(group -> Text.items(List.of(group))).toList());
        if (table != null && path == null) {
            return print(app, table.toString(), ofTable(app, table, request));
        }
        if (path != null && table == null) {
            return print(app, path, ofPath(app, path, request));
        }
        throw FreshstatsException.usage("profile takes either a PATH or --table DB.TABLE.");
    }

    private static int print(App app, String subject, Analysis analysis) {
        app.output().result(analysis.toJson(subject), () -> new AnalysisPrinter(app.output()).print(subject, analysis));
        return new FiguresPrinter(app.output())
                .conclude(analysis.profile().notes(), analysis.profile().failures());
    }

    private Analysis ofTable(App app, TableName name, ProfileRequest request) {
        refuseFileOptions("The catalog says how " + name + " is read.");
        TableProfiler profiler = Profilers.forCommand(app);
        return app.withProgress(progress -> profiler.profile(name, partitions, request, progress));
    }

    private Analysis ofPath(App app, String location, ProfileRequest request) {
        if (!partitions.isEmpty()) {
            throw FreshstatsException.usage("--partition needs --table. For a PATH, name the partition's folder.");
        }
        Optional<String> metadataFile = IcebergProfiles.metadataFile(app.storage(), location);
        metadataFile.ifPresent(
                file -> refuseFileOptions(location + " is an Iceberg table, whose metadata says how it is read."));
        List<ScanTask> tasks = metadataFile
                .map(file -> IcebergPath.scanTasks(app.storage(), file))
                .orElseGet(() -> Formats.describe(
                        app.storage(),
                        app.storage().files(location),
                        Optional.ofNullable(schema),
                        serde,
                        Optional.ofNullable(format)));
        Analysis analysis =
                app.withProgress(progress -> new Profiler(app.runner(), progress).ofFiles(location, tasks, request));
        return metadataFile
                .filter(file -> !file.equals(location))
                .map(file ->
                        analysis.withNote("This is the Iceberg table as of " + file + ", its newest metadata file."))
                .orElse(analysis);
    }

    private void refuseFileOptions(String reason) {
        if (schema != null || format != null || !serde.isEmpty()) {
            throw FreshstatsException.usage(reason + " Leave out --schema, --serde and --format.");
        }
    }
}
