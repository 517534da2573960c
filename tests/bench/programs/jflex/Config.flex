%%
%class Config
%unicode
%line
%type String
%state QUOTED

%{
    private final StringBuilder text = new StringBuilder();
%}

Name = [:letter:] ([:letter:] | [:digit:] | "_")*
Number = "-"? [0-9]+ ("." [0-9]+)? ([eE] [+-]? [0-9]+)?

%%
<YYINITIAL> {
    "true" | "false"  { return "boolean"; }
    {Name}            { return "name"; }
    {Number}          { return "number"; }
    [=\[\],]          { return yytext(); }
    \"                { text.setLength(0); yybegin(QUOTED); }
    "#" .* | \s+      { }
}
<QUOTED> {
    \"                { yybegin(YYINITIAL); return text.toString(); }
    \\ .              { text.append(yycharat(1)); }
    [^\"\\]+          { text.append(yytext()); }
}
[^]                   { throw new IllegalStateException("line " + yyline); }
