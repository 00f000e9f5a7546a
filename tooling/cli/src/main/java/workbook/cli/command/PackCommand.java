package workbook.cli.command;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.build.CompilationException;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.grade.SubmissionArchive;
import workbook.cli.source.IdentifierScanner;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.kit.InvalidInputException;

@Command(name = "pack", description = "Create a zip of your files for submission.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class PackCommand extends Subcommand {
    @Option(names = "--student", required = true, paramLabel = "ID", description = "Your student id.")
    private String studentId;

    @Option(names = "--output", paramLabel = "FILE", description = "The zip to write (ID.zip).")
    private @Nullable Path output;

    @Override
    public Integer call() {
        SubmissionArchive archive = new SubmissionArchive(studentId);
        Path zip = output == null ? Path.of(studentId + ".zip") : output;
        FileOperations.requireCreatable(zip);
        int fileCount = archive.writeZip(getWorkbook(), zip);
        getConsole().printVerbatim(ConsolePrinter.Style.SUCCESS, "Wrote " + zip.toAbsolutePath());
        getConsole()
                .printWrapped("It contains the " + fileCount + " Java files below src/main/java. Submit it unchanged.");
        getWorkbook().getModules().stream()
                .flatMap(module -> findCompileError(module).stream())
                .distinct()
                .forEach(error -> getConsole()
                        .printWrapped(ConsolePrinter.Style.WARNING, "Grading will not compile this: " + error));
        return WorkbookCommand.SUCCESS;
    }

    /**
     * Returns the first compile error in {@code module}. Maven and IDEs accept forbidden APIs, so the student may not
     * have seen it yet.
     */
    private Optional<String> findCompileError(CourseModule module) {
        try {
            new ClassPathBuilder(getWorkbook())
                    .buildClassPath(module, SourceSelection.of(this::readGradedFiles), List.of());
            return Optional.empty();
        } catch (CompilationException | InvalidInputException compileFailure) {
            return Optional.ofNullable(compileFailure.getMessage());
        } catch (UncheckedIOException ignored) {
            // The pack is already written, and a class cache that cannot be written says nothing about its code.
            return Optional.empty();
        }
    }

    /** Returns the files of {@code module} that an exercise owns or references. Grading compiles no others. */
    private List<SourceFile> readGradedFiles(CourseModule module) {
        SourceVariants variants = new SourceVariants(getWorkbook());
        List<SourceFile> allFiles = getWorkbook().getModules().stream()
                .flatMap(each -> variants.readStudentFiles(each).stream())
                .toList();
        List<String> exercisePaths = getWorkbook().getExercises(_ -> {}).stream()
                .flatMap(exercise -> exercise.files().stream())
                .toList();
        List<SourceFile> exerciseFiles = allFiles.stream()
                .filter(file -> exercisePaths.contains(file.path()))
                .toList();
        return IdentifierScanner.collectReferencedFiles(exerciseFiles, allFiles).stream()
                .filter(file -> file.path().startsWith(module.name() + "/"))
                .toList();
    }
}
