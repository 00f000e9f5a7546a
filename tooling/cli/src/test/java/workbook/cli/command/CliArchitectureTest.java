package workbook.cli.command;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import workbook.kit.storage.FileMoves;

/** Checks the command's packages, which the architecture test of module 05 does not have on its class path. */
class CliArchitectureTest {
    @Test
    void hasNoPackageCycles() {
        slices().matching("(**)")
                .should()
                .beFreeOfCycles()
                .check(new ClassFileImporter()
                        .withImportOption(location -> !location.contains("test-classes"))
                        .importPackages("workbook.cli.command"));
    }

    @Test
    void onlyFileMovesCallsFilesMove() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(FileMoves.class)
                .should()
                .callMethod(Files.class, "move", Path.class, Path.class, CopyOption[].class)
                .because("a rename needs FileMoves' retry on Windows")
                .check(new ClassFileImporter()
                        .withImportOption(location -> !location.contains("test-classes"))
                        .importPackages("workbook"));
    }
}
