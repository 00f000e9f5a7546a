package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;

class CommandLineTest extends AbstractCliTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            chekc                                                     | Did you mean check?
            1.1                                                       | Did you mean watch 1.1?
            check --solution                                          | Did you mean --solutions?
            check 1.1 1.2                                             | unexpected argument '1.2'
            check 12                                                  | Did you mean 1.2 (Doubler)?
            check 1.4                                                 | Did you mean 1.3
            hint 01-1                                                 | Did you mean 1.1
            reset repeater                                            | Did you mean 1.3
            reset 01                                                  | '01' is a module
            watch 01-sums/                                            | '01-sums/' is a module
            check 9.9                                                 | See ./workbook list
            demo 07                                                   | the modules are 01, 02
            run echo a --on calls                                     | --output
            worker localhost                                          | HOST:PORT
            """)
    void reportsUsageErrorInOneLineWithExitCodeTwo(String line, String expectedMessage) {
        runCommand(line).assertError(2, expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            points = 10     | points = "ten"  | exercise 1.1: 'points' must be an integer
            points = 10     | points = 10001  | 'points' must be an integer from 0 to 10000
            points = 10     | points = "10"   | exercise 1.1: 'points' must be an integer
            points = 10     | points = 1.5    | exercise 1.1: 'points' must be an integer
            id = "1.1"      | id = 1.1        | 'id' must be a string
            needs = ["1.2"] | needs = "1.2"   | exercise 1.3: 'needs' must be an array
            points = 10     | pionts = 10     | exercise 1.1: unknown key 'pionts'
            points = 10     | ``              | exercise 1.1: 'points' is missing
            points = 10     | points = = 10   | exercises.toml:10:
            id = "1.2"      | id = "1.1"      | ascending order
            id = "1.1"      | id = "2.1"      | must be from 1.1
            needs = ["1.2"] | needs = ["1.3"] | not an earlier exercise
            Doubler.java    | Adder.java      | already has an owner
            sums/Adder.java | ../Adder.java   | below src/main/java
            """)
    void reportsCatalogueErrorAndListsOtherModules(String from, String to, String expectedMessage) {
        replaceInFile(CATALOGUE, from, to);
        CommandResult result = runCommand("list");
        result.assertError(2, expectedMessage);
        assertThat(result.stdout()).contains("Counter");
    }

    @Test
    void acceptsCatalogueValuesUpToTheirLimits() {
        writeFile(CATALOGUE, readFile(CATALOGUE).replaceAll("(points|minutes) = \\d+", "$1 = 10000"));
        replaceInFile(CATALOGUE, "id = \"1.3\"", "id = \"1.99\"");
        assertThat(new Workbook(root).getExercise("1.99"))
                .extracting(ExerciseSpec::points, ExerciseSpec::minutes)
                .containsExactly(10_000, 10_000);

        replaceInFile(CATALOGUE, "id = \"1.99\"", "id = \"1.100\"");
        runCommand("list").assertError(2, "must be from 1.1 to 1.99");
        replaceInFile(CATALOGUE, "minutes = 10000", "minutes = 10001");
        runCommand("list").assertError(2, "'minutes' must be an integer from 0 to 10000");
    }

    @Test
    void reportsCourseWithoutExercises() {
        writeFile(CATALOGUE, "title = 'Sums'");
        writeFile("02-races/exercises.toml", "title = 'Races'");
        runCommand("").assertError(2, "lists an exercise");
    }

    @Test
    void wrapsHelpAtEightyColumns() {
        for (String line : new String[] {"--help", "help run", "master -h"}) {
            assertThat(runCommand(line).stdout()).startsWith("Usage: workbook").doesNotContainPattern(".{81}");
        }
    }

    @Test
    void completionIncludesCommandsOptionsAndExerciseIds() {
        runCommand("completion").assertOutput(0, "selfcheck", "--solutions", "\"1.3\"", "./workbook");
    }
}
