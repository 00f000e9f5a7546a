package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import workbook.cli.files.FileOperations;

/** Tests invalid values for every option of every command. In arguments, {@code @} is the workbook's root. */
class OptionValidationTest extends AbstractCliTest {
    /** The required arguments of each command. */
    private static final Map<String, String> REQUIRED_ARGUMENTS = Map.of(
            "solution", "1.1",
            "skip", "1.1",
            "reset", "1.1",
            "restore", "1.1",
            "pack", "--student=ann",
            "run", "echo in --output=@/out --on=calls",
            "worker", "localhost:1",
            "submit", "localhost:1 echo in --output=@/out",
            "handout", "@/out",
            "grade", "@/subdir --output=@/out");

    /** Options that accept any non-empty value here. The cluster's tests cover their validation. */
    private static final List<String> UNVALIDATED_OPTIONS = List.of(
            "--token",
            "--host",
            "--advertise",
            "master --recovery-dir",
            "worker --work-dir",
            "run --output",
            "submit --output");

    /** Columns: the command, its invalid arguments, and a substring of the expected error message. */
    private static final String ERROR_CASES = """
            check     | --seed=x                                | --seed
            check     | --seed=9223372036854775808              | --seed
            check     | --seed=1 --seed=2                       | only once
            check     | --json=maybe                            | --json
            hint      | 1.1 --step=0                            | steps 1 to 2
            hint      | 1.1 --step=-1                           | steps 1 to 2
            hint      | 1.1 --step=3                            | steps 1 to 2
            hint      | 1.1 --step=99999999999                  | --step
            pack      | --student=../ann                        | a student id must have at most 64
            pack      | --output=@/ann.txt                      | must end in .zip
            pack      | --output=@/subdir.zip                   | is not an earlier pack
            pack      | --output=@/file/ann.zip                 | file is not a directory
            demo      | --input=@/nowhere                       | does not exist
            demo      | --input=@/subdir                        | not a readable file
            demo      | --port=1                                | need --web
            demo      | --web --port=-1                         | from 0 to 65535
            demo      | --web --port=65536                      | from 0 to 65535
            demo      | --play=@/file                           | need --web
            demo      | --web --play=@/file --input=@/file      | takes no --input
            demo      | 01 --record=@/file/out                  | file is not a directory
            demo      | 01 --zookeeper                          | needs module 05
            demo      | 01 --join                               | needs module 05
            demo      | 05 --join --zookeeper                   | pass only one
            demo      | --record=@/out                          | needs a module
            demo      | 01 --web --record=@/out                 | no --web
            demo      | 01 --record=@/file                      | already exists
            run       | --on=spark                              | calls, dispatcher
            run       | --master=local                          | needs --on spark
            run       | --reducers=0                            | from 1 to 1000
            run       | --reducers=-1                           | from 1 to 1000
            run       | --reducers=1001                         | from 1 to 1000
            run       | --split-size=0                          | a size above zero
            run       | --split-size=-1K                        | a size above zero
            run       | --split-size=1.5M                       | a size above zero
            run       | --split-size=8388608T                   | a size above zero
            run       | --encoding=runes                        | a supported encoding
            run       | --encoding=?                            | a supported encoding
            submit    | --reducers=1001                         | from 1 to 1000
            submit    | --split-size=0                          | a size above zero
            submit    | --encoding=runes                        | a supported encoding
            submit    | --engine=akka                           | workbook or pekko
            submit    | --code-token-file=@/file                | is for a source file
            master    | --engine=akka                           | workbook or pekko
            master    | --port=-1                               | from 0 to 65535
            master    | --port=65536                            | from 0 to 65535
            master    | --webui-port=http                       | from 0 to 65535
            master    | --sweep=5                               | such as 500ms
            master    | --sweep=0s                              | a time above zero
            master    | --timeout=-1s                           | a time above zero
            master    | --timeout=99999999999999999999h         | a time above zero
            master    | --zookeeper=localhost                   | HOST:PORT
            master    | --zookeeper=localhost:1,,localhost:2    | HOST:PORT
            master    | --zookeeper=localhost:1 --recovery-dir=@/out | omit --recovery-dir
            master    | --zookeeper=localhost:1/a/../b          | is not a valid chroot
            master    | --zookeeper=localhost:1 --zookeeper-timeout=61m | from 1 second to 1 hour
            master    | --zookeeper-timeout=0s                  | a time above zero
            master    | --zookeeper-timeout=10s                 | needs --zookeeper
            worker    | --engine=akka                           | workbook or pekko
            worker    | --code-token-file=@/file                | needs --allow-code
            worker    | --allow-code --code-token-file=@/nowhere | missing or unreadable
            worker    | --cores=0                               | from 1 to 10000
            worker    | --cores=10001                           | from 1 to 10000
            worker    | --memory=lots                           | a size above zero
            worker    | --heartbeat=1.5s                        | such as 500ms
            bench     | --rounds=0                              | from 1 to 100
            bench     | --rounds=many                           | from 1 to 100
            bench     | --rounds=101                            | from 1 to 100
            handout   | --modules=07                            | the modules are 01, 02
            handout   | --modules=,                             | cannot be empty
            handout   | --solved=1.1                            | there is no module '1.1'
            handout   | --release=all                           | there is no module 'all'
            handout   | --hints=-1                              | from 0 to 3
            handout   | --hints=4                               | from 0 to 3
            handout   | --only=1.1                              | are for --gradescope
            handout   | --seed=2                                | are for --gradescope
            handout   | --gradescope                            | must end in .zip
            handout   | --gradescope --only=1.2 --core          | no exercise to grade
            grade     | @/nowhere                               | does not exist
            grade     | --output=@/file                         | file is not a directory
            grade     | --output=@/file/out                     | file is not a directory
            grade     | --output=@/subdir                       | is not an earlier output of grade
            grade     | --only=1.9                              | there is no exercise '1.9'
            grade     | --only=,                                | cannot be empty
            grade     | --only=1.2 --core                       | no exercise to grade
            grade     | --seed=1.0                              | --seed
            selfcheck | --repeat=0                              | from 1 to 10000
            selfcheck | --repeat=10001                          | from 1 to 10000
            selfcheck | --seed=one                              | --seed
            selfcheck | --write-starters --seed=2               | no --seed or --repeat
            selfcheck | --write-starters docs                   | an exercise or a module
            selfcheck | --mutate docs                           | an exercise or a module
            selfcheck | --mutant=swap 1.1                       | requires --mutate
            stopwatch | 07                                      | there is no exercise '07'
            help      | chekc                                   | 'chekc'. See
            """;

    private record ErrorCase(String command, String arguments, String expectedMessage) {}

    @BeforeEach
    void createSampleFilesAndClusterModule() {
        writeFile("05-cluster/pom.xml", "");
        writeFile("05-cluster/exercises.toml", "title = 'Cluster'");
        writeFile("solutions/05-cluster/src/main/java/README.txt", "");
        writeFile("file", "text");
        writeFile("subdir/file", "text");
        writeFile("subdir.zip/file", "text");
    }

    @Test
    void rejectsEachErrorCaseWithoutWritingFiles() {
        var originalFiles = FileOperations.findFiles(root, "");
        parseErrorCases()
                .forEach(candidate ->
                        assertUsageError(candidate.command(), candidate.arguments(), candidate.expectedMessage()));
        assertThat(FileOperations.findFiles(root, "")).isEqualTo(originalFiles);
        assertThat(root.resolve("out")).doesNotExist();
    }

    @Test
    void coversEveryValuedOptionWithErrorCase() {
        assertThat(streamCommands()
                        .flatMap(command -> streamOptions(command)
                                .filter(flag ->
                                        flag.arity().max() > 0 && !UNVALIDATED_OPTIONS.contains(flag.longestName()))
                                .filter(flag -> parseErrorCases()
                                        .noneMatch(
                                                candidate -> candidate.command().equals(command.name())
                                                        && candidate.arguments().contains(flag.longestName() + "=")))
                                .map(flag -> command.name() + " " + flag.longestName())))
                .as("options without a row in ERROR_CASES")
                .isSubsetOf(UNVALIDATED_OPTIONS);
    }

    @Test
    void rejectsMissingValueEmptyValueAndRepeatedFlag() {
        streamCommands()
                .forEach(command -> streamOptions(command).forEach(flag -> {
                    String name = flag.longestName();
                    if (flag.arity().max() > 0) {
                        assertUsageError(command.name(), name, name);
                        assertUsageError(command.name(), name + "=", name);
                    } else {
                        assertUsageError(command.name(), name + " " + name, name);
                    }
                }));
    }

    @Test
    void reportsUnknownOptionBeforeMissingArguments() {
        streamCommands()
                .forEach(command ->
                        runCommand(command.name() + " --frob").assertError(2, "unexpected argument '--frob'"));
        runCommand("run echo in --ouput out --on calls").assertError(2, "Did you mean --output?");
    }

    @Test
    void rejectsEmptyPathArgument() {
        runCommand("run echo --output o --on calls", "").assertError(2, "INPUT cannot be empty");
        runCommand("grade --output o", "").assertError(2, "SUBMISSION cannot be empty");
        runCommand("handout", "").assertError(2, "DIR cannot be empty");
    }

    @Test
    void escapesInvalidPathInErrorMessage() {
        runCommand("demo --input", "a\0b").assertError(2, "'a\\u0000b' is not a path");
    }

    @Test
    void acceptsMaximumJobOptionValues() {
        runCommand("run echo in --output out --on calls --reducers 1000 --split-size 8388607T")
                .assertOutput(0, "reducers=1000, splitBytes=" + (8388607L << 40));
    }

    @Test
    void acceptsMaximumClusterAndBenchOptionValues() {
        runCommand("bench --rounds 100").assertError(2, "has no integrations/benchmarks");
        runCommand("master --port 65535 --webui-port 65535 --engine pekko").assertError(2, "has no integrations/pekko");
        runCommand("worker localhost:65535 --cores 10000 --engine pekko").assertError(2, "has no integrations/pekko");
    }

    @Test
    void acceptsAtMost16ValidMasterAddresses() {
        for (String command : List.of("worker %s --engine pekko", "submit %s echo in --output out --engine pekko")) {
            runCommand(command.formatted(formatMasterList(16))).assertError(2, "has no integrations/pekko");
            runCommand(command.formatted(formatMasterList(17))).assertError(2, "expected 1 to 16 masters");
            for (String list : List.of("localhost:1,2", ",localhost:1", "localhost:1;localhost:2", "localhost:1/a")) {
                runCommand(command.formatted(list)).assertError(2, "invalid value for HOST:PORT: '");
            }
        }
    }

    @Test
    void workerAndSubmitAcceptTheMasterUrl() {
        for (String command : List.of("worker %s --engine pekko", "submit %s echo in --output out --engine pekko")) {
            for (String url : List.of("workbook://localhost:1", "workbook://localhost:1,workbook://localhost:2")) {
                // The engine is looked up after the arguments have been parsed.
                runCommand(command.formatted(url)).assertError(2, "has no integrations/pekko");
            }
        }
    }

    private static String formatMasterList(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(port -> "localhost:" + port)
                .collect(Collectors.joining(","));
    }

    /** Adds the command's required arguments, except options that are already present. */
    private void assertUsageError(String command, String arguments, String expectedMessage) {
        Stream<String> required = Stream.of(
                        REQUIRED_ARGUMENTS.getOrDefault(command, "").split(" "))
                .filter(argument -> !argument.isEmpty())
                .filter(argument ->
                        !argument.startsWith("--") || !arguments.contains(argument.replaceFirst("=.*", "")));
        Object[] allArguments = Stream.concat(required, Stream.of(arguments.split(" ")))
                .map(argument -> argument.replace("@", root.toString()))
                .toArray();
        CommandResult result = runCommand(command, allArguments);
        assertThat(result)
                .as("%s %s", command, arguments)
                .satisfies(candidate -> candidate.assertError(2, expectedMessage));
    }

    private static Stream<ErrorCase> parseErrorCases() {
        return ERROR_CASES
                .lines()
                .map(line -> line.split(" *\\| *"))
                .map(cells -> new ErrorCase(cells[0], cells[1], cells[2]));
    }

    private static Stream<CommandSpec> streamCommands() {
        return new CommandLine(new WorkbookCommand(null))
                .getSubcommands().values().stream()
                        .map(CommandLine::getCommandSpec)
                        .filter(command -> !command.usageMessage().hidden() && !command.helpCommand());
    }

    private static Stream<OptionSpec> streamOptions(CommandSpec command) {
        return command.options().stream().filter(flag -> !flag.hidden() && !flag.usageHelp());
    }
}
