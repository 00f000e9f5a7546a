package workbook.cli.upgrade;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.build.CompilationException;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;

/** Applies the rename table to a student's files, in memory. Upgraded files are left unchanged. Thread-safe. */
public final class Upgrader {
    private final Workbook workbook;
    private final SourceVariants variants;
    private final RenameTable table;

    public Upgrader(Workbook workbook) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
        this.table = RenameTable.read(workbook.getRoot());
    }

    /** Returns those of {@code files} that use old names. Only a file that may use an old member starts the compiler. */
    public List<SourceFile> findOutdatedFiles(List<SourceFile> files) {
        List<SourceFile> outdated = findChangedFiles(files, renameTypes(files));
        return outdated.isEmpty() && files.stream().anyMatch(file -> table.mayUseOldMember(file.text()))
                ? findChangedFiles(files, upgradeFiles(files))
                : outdated;
    }

    private List<SourceFile> findChangedFiles(List<SourceFile> files, Map<SourceFile, SourceFile> renamed) {
        return files.stream()
                .filter(file -> !file.equals(renamed.getOrDefault(file, file))
                        || (table.isOldStarter(file) && !isStarter(file)))
                .toList();
    }

    /**
     * Maps each of {@code files}, all of one student, to its upgraded path and text. An unedited old starter becomes
     * the new starter, and a new starter whose path a renamed file takes is omitted.
     */
    public Map<SourceFile, SourceFile> upgradeFiles(List<SourceFile> files) {
        Map<SourceFile, SourceFile> upgraded = renameTypes(files);
        upgraded.replaceAll((file, renamed) ->
                table.isOldStarter(file) ? findStarter(renamed.path()).orElse(renamed) : renamed);
        for (CourseModule module : workbook.getModules()) {
            List<SourceFile> before = upgraded.values().stream()
                    .filter(file -> file.path().startsWith(module.name() + "/"))
                    .toList();
            List<SourceFile> after = renameMembers(module, before);
            upgraded.replaceAll((_, file) -> before.contains(file) ? after.get(before.indexOf(file)) : file);
        }
        return upgraded;
    }

    private Map<SourceFile, SourceFile> renameTypes(List<SourceFile> files) {
        Map<String, String> newNames = new HashMap<>(table.getNewTypeNames());
        Map<String, SourceFile> byClassName = files.stream()
                .collect(Collectors.toMap(SourceFile::getClassName, Function.identity(), (first, _) -> first));
        for (SourceFile file : files) {
            SourceFile successor = byClassName.get(newNames.get(file.getClassName()));
            // No work is overwritten: if the successor has been edited, the old class stays, as the student's own.
            if (!table.isExerciseClass(file.getClassName()) || (successor != null && !isStarter(successor))) {
                newNames.remove(file.getClassName());
            }
        }
        Set<String> ownTypes = byClassName.keySet().stream()
                .filter(name -> !newNames.containsKey(name) && !newNames.containsValue(name))
                .collect(Collectors.toSet());
        Set<String> replacedTypes = byClassName.keySet().stream()
                .filter(newNames::containsKey)
                .map(newNames::get)
                .collect(Collectors.toSet());
        Map<SourceFile, SourceFile> renamed = new LinkedHashMap<>();
        files.stream()
                .filter(file -> !replacedTypes.contains(file.getClassName()))
                .forEach(file -> renamed.put(file, TypeRenamer.renameTypes(file, newNames, ownTypes)));
        return renamed;
    }

    /** Each pass lets the compiler resolve more, so it repeats until a pass changes nothing. */
    private List<SourceFile> renameMembers(CourseModule module, List<SourceFile> files) {
        if (files.stream().allMatch(this::isStarter)) {
            return files;
        }
        try {
            List<SourceFile> renamed = new ClassPathBuilder(workbook)
                    .analyze(
                            module,
                            SourceSelection.of(variants::getStarters),
                            files.stream()
                                    .map(file -> new SourceFile(file.path(), SourceText.normalize(file.text())))
                                    .toList(),
                            (task, units) -> runPass(task, units, files));
            return renamed.equals(files) ? files : renameMembers(module, renamed);
        } catch (CompilationException _) {
            // The compiler cannot analyze these files at all. Checking them reports that, with the file's name.
            return files;
        }
    }

    private List<SourceFile> runPass(JavacTask task, List<CompilationUnitTree> units, List<SourceFile> files) {
        return IntStream.range(0, files.size())
                .mapToObj(index -> new SourceFile(
                        files.get(index).path(),
                        MemberRenamer.renameMembers(
                                table, task, units.get(index), files.get(index).text())))
                .toList();
    }

    private boolean isStarter(SourceFile file) {
        return findStarter(file.path())
                .filter(starter -> starter.text().equals(SourceText.toComparable(file.text())))
                .isPresent();
    }

    private Optional<SourceFile> findStarter(String path) {
        return workbook.getExercises(_ -> {}).stream()
                .filter(exercise -> exercise.files().contains(path))
                .flatMap(exercise -> variants.getStarter(exercise).stream())
                .filter(starter -> starter.path().equals(path))
                .findFirst();
    }
}
