# Drops the findings of a report that depend on how fast the machine was, and numbers the others.
BEGIN { RS = ""; ORS = "\n\n" }
/^[0-9]+\. (Host work|Too few threads)/ { next }
/^[0-9]+\. / { sub(/^[0-9]+/, ++findings) }
{ print }
