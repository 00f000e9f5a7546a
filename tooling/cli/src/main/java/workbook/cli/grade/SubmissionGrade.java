package workbook.cli.grade;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The grade of one submission.
 *
 * @param notes warnings and information about the submission
 */
public record SubmissionGrade(String name, String student, List<ExerciseScore> scores, List<Note> notes) {
    /** One line about a submission. */
    public record Note(NoteKind kind, String text) {}

    /** The severity and visibility of a note. */
    public enum NoteKind {
        /** Appears only in the reports. */
        INFO,
        /** Is also printed to the terminal, because the instructor may have to act. */
        WARNING,
        /** A warning that names other students, and is therefore omitted from the feedback. */
        PRIVATE_WARNING
    }

    int getTotalPoints() {
        return scores.stream().mapToInt(ExerciseScore::computePoints).sum();
    }

    /** Returns the earned and maximum points, such as {@code 35/40}. */
    public String formatScore() {
        return getTotalPoints() + "/"
                + scores.stream().mapToInt(score -> score.exercise().points()).sum();
    }

    public List<String> getWarnings() {
        return getNotesExcept(NoteKind.INFO);
    }

    List<String> getStudentVisibleNotes() {
        return getNotesExcept(NoteKind.PRIVATE_WARNING);
    }

    String joinNotes() {
        return String.join("; ", notes.stream().map(Note::text).toList());
    }

    SubmissionGrade withNotes(NoteKind kind, List<String> texts) {
        Stream<Note> added = texts.stream().map(text -> new Note(kind, text));
        return new SubmissionGrade(
                name, student, scores, Stream.concat(notes.stream(), added).toList());
    }

    /** Adds a note for each reason why exercises score 0. The notes are warnings if the total is 0. */
    SubmissionGrade withZeroReasons() {
        Map<String, String> idsByReason = scores.stream()
                .filter(score -> score.computePoints() == 0 && !score.isFullScore())
                .collect(Collectors.groupingBy(
                        ExerciseScore::zeroReason,
                        LinkedHashMap::new,
                        Collectors.mapping(score -> score.exercise().id(), Collectors.joining(", "))));
        List<String> texts = new ArrayList<>();
        idsByReason.forEach((reason, ids) -> texts.add("0 points for " + ids + ": " + reason));
        return withNotes(getTotalPoints() == 0 ? NoteKind.WARNING : NoteKind.INFO, texts);
    }

    /** Adds a note that lists {@code items}, unless there are none. */
    SubmissionGrade withListNote(NoteKind kind, String heading, Stream<String> items) {
        String joined = items.collect(Collectors.joining(", "));
        return joined.isEmpty() ? this : withNotes(kind, List.of(heading + ": " + joined));
    }

    private List<String> getNotesExcept(NoteKind kind) {
        return notes.stream()
                .filter(note -> note.kind() != kind)
                .map(Note::text)
                .toList();
    }
}
