package workbook.cli.grade;

import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Formats one submission's grade as Gradescope's {@code results.json}, with one test entry per exercise. */
final class GradescopeResults {
    private GradescopeResults() {}

    static String toJson(SubmissionGrade grade) {
        // The default format of the top-level output renders some HTML, so select plain text.
        ObjectNode results = JsonNodeFactory.instance
                .objectNode()
                .put("score", grade.getTotalPoints())
                .put("output", String.join("\n", grade.getStudentVisibleNotes()))
                .put("output_format", "text")
                .put("test_output_format", "text")
                .put("test_name_format", "text");
        ArrayNode tests = results.putArray("tests");
        for (ExerciseScore score : grade.scores()) {
            tests.addObject()
                    .put("number", score.exercise().id())
                    .put("name", score.exercise().title())
                    .put("score", score.computePoints())
                    .put("max_score", score.exercise().points())
                    .put("status", score.isFullScore() ? "passed" : "failed")
                    .put("output", FeedbackFormatter.formatFeedback(score));
        }
        return results.toPrettyString();
    }
}
