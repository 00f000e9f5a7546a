<project><artifactId>02-races</artifactId><dependency><artifactId>01-sums</artifactId></dependency></project>
