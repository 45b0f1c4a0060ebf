// Hands the signed reply to the LMS. Without scripts, its button does that.
document.getElementById("reply").submit();
