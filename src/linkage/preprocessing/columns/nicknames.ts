import { getOrCreate } from '../../../common/memoize.js';

/** Entries of the form `formal name: nicknames`, in lower-case ASCII. */
const NICKNAME_TABLE = `
abigail: abbie abby gail; abraham: abe bram; adelaide: addie ada heidi; adolph: dolph; agnes: aggie nessie; alan: al;
albert: al bert bertie; alberto: beto; alejandro: alex ale; aleksandr: sasha sanya shura; aleksandra: sasha shura ola;
aleksei: alyosha lyosha; alexander: al alec alex lex sandy sasha xander; alexandra: alex alexa lexi sandra sandy sasha;
alfred: al alf alfie fred freddie; alice: ali allie elsie; alison: ali allie; allison: ali allie; amanda: mandy;
amelia: amy mel mia millie; anastasia: ana nastya stacy; andrea: andie andy; andreas: andi andy; andrew: andy drew;
angela: angie; ann: annie nan nancy; anna: anja annie anya nan; anne: annie nan nancy; anthony: ant tony;
antoinette: toni netta; antonia: toni; antonio: toni tonio tono tony; archibald: archie; arnold: arnie;
arthur: art artie; augustus: augie gus; barbara: babs barb barbie basia bobbie; barnaby: barney;
bartholomew: bart barty; beatrice: bea trixie; benedict: ben benny; benjamin: ben benji benjy bennie benny;
bernadette: bernie; bernard: barney bernie; bernhard: bernd; bertram: bert; beverly: bev; bradley: brad;
bridget: biddy bridie; calvin: cal; cameron: cam; caroline: caro carol carrie; carolyn: carol carrie lynn;
cassandra: cass cassie sandy; catherine: cat cate cath cathie cathy kate katie kay kit kitty; cecilia: celia cissy;
charles: charley charlie chas chaz chip chuck; charlotte: charlie lotte lottie; chester: chet;
christian: chris; christina: chris chrissie chrissy tina; christine: chris chrissie chrissy tina;
christopher: chris kit topher; clarence: clare; clifford: cliff; clinton: clint; concepcion: concha conchita;
constance: connie; cornelius: con neil; curtis: curt; cynthia: cindy; daniel: dan dani danny; danielle: dani;
david: dave davey davy; deborah: deb debbie debby; debra: deb debbie; dennis: den denny; desmond: des; diana: di;
dmitri: dima mitya; dolores: lola; dominic: dom nick; donald: don donnie donny; dorothy: dolly dora dot dottie;
douglas: doug; edgar: ed eddie; edith: edie; edmund: ed eddie ned ted; eduardo: edu lalo;
edward: ed eddie eddy ned ted teddy; edwin: ed eddie; ekaterina: katya; eleanor: ella ellie nell nellie nora;
elena: lena; elijah: eli; elisabeth: elsa else lisa lise liesel sissi;
elizabeth: bess bessie beth betsy bette betty eliza elsie libby lisa liz liza lizzie lizzy; emily: em emmy millie;
emmanuel: manny manu; enrique: kike quique; ernest: ernie; esther: essie hetty; eugene: gene; evelyn: eve evie;
evgeni: zhenya; ezekiel: zeke; ferdinand: ferdie; fernando: nando; florence: flo florrie flossie;
frances: fanny fran frankie; francesco: checco franco; francis: fran frank frankie; francisco: curro paco pancho;
franklin: frank; frederick: fred freddie freddy fritz rick; friedrich: fritz; gabriel: gabe; gabriela: gabi gaby;
gabrielle: gabby gaby; geoffrey: geoff jeff; george: georgie; georgina: georgie gina; gerald: gerry jerry;
geraldine: geri gerry; gerard: gerry jerry; gerhard: gerd; gertrude: gertie trudy; gilbert: bert gil;
gillian: gill jill; giovanni: gianni; giuseppe: beppe peppe pino; gordon: gord gordy; gregory: greg; guadalupe: lupe;
guillermo: memo; gwendolyn: gwen wendy; harold: hal harry; harriet: hattie; heinrich: heiner heinz;
helen: lena nell nellie; henrietta: etta hetty; henry: hal hank harry; herbert: bert herb; howard: howie;
ignacio: nacho; irina: ira; isaac: ike zac; isabel: bel bella izzy; isabella: bella izzy; ivan: vanya;
jacob: jake; jacqueline: jackie jacqui; james: jamie jem jim jimmie jimmy; janet: jan; janice: jan; jeffrey: jeff;
jennifer: jen jenn jennie jenny; jeremiah: jerry; jeremy: jem jerry; jerome: jerry; jessica: jess jessie;
jesus: chucho chuy; joachim: achim jochen; joan: jo joanie; joanna: jo; joanne: jo; johann: hans;
johannes: hannes hans jan; john: jack jock johnnie johnny; jonathan: jon jonny; jose: pepe; josef: sepp;
joseph: jo joe joey; josephine: jo josie; joshua: josh; judith: jude judy; julia: jules julie; julian: jules;
katarzyna: kasia; katharina: kathi kathe katja; katherine: kat kate kath kathie kathy katie katy kay kit kitty;
kathleen: kate kath kathy katie kay; kathryn: kate kathy katie; kenneth: ken kenny; kimberly: kim;
konstantin: kostya; laura: laurie; laurence: larry laurie; lawrence: larry laurie; leonard: len lenny leo;
leopold: leo; leslie: les; lester: les; lewis: lew; lillian: lil lily; louis: lou louie; louise: lou lulu;
lucas: luke; lucille: lucy; lucinda: cindy lucy; madeleine: maddie maddy; madeline: maddie maddy;
magdalena: lena magda; malcolm: mal; manuel: manny manolo manu;
margaret: daisy greta madge maggie maisie marge margie meg peg peggy rita; margarete: greta grete gretel;
maria: masha mia; marjorie: marge margie; martha: marty mattie patty; martin: marty; marvin: marv;
mary: mae mamie may molly polly; matilda: mattie tilda tillie tilly; matthew: mat matt matty; maurice: mo;
maximilian: max; maxwell: max; megan: meg; melanie: mel; melinda: mel mindy; melissa: mel missy; melvin: mel;
michael: mick mickey micky mike mikey; michelle: shelly; mikhail: misha; mildred: millie; mitchell: mitch;
montgomery: monty; natalia: natasha; natalie: nat; nathan: nat nate; nathaniel: nat nate nathan;
nicholas: nic nick nicky; nicola: nicky nikki; nicole: nicky nikki; nikolai: kolya; nikolaus: klaus niko;
norman: norm; olga: olya; oliver: ollie; olivia: liv livvy; oswald: ozzie; pamela: pam;
patricia: pat patsy patti patty tricia trish trisha; patrick: paddy pat rick; pavel: pasha; penelope: penny;
percival: percy; peter: pete; philip: phil pip; philippa: pippa; phillip: phil; priscilla: cilla; prudence: prue;
rachel: rae; rafael: rafa; randall: randy; randolph: randy; raymond: ray; rebecca: becca becky; regina: gina;
reginald: reg reggie; richard: dick rich richie rick ricky; robert: bert bob bobbie bobby rob robbie robin;
roberta: bobbie; roberto: beto; roderick: rod roddy; rodney: rod; roger: rog; ronald: ron ronnie; rosalind: ros roz;
rosemary: rose rosie; rudolf: rudi; rudolph: rudy; russell: russ rusty; salvatore: sal toto; samantha: sam sammy;
samuel: sam sammy; sandra: sandy; sarah: sadie sal sally; sebastian: bastian seb; sergei: seryozha; sidney: sid;
simon: si; solomon: sol; sophia: sophie; stanley: stan; stephanie: steffi steph; stephen: steve stevie;
steven: steve stevie; stuart: stu; susan: sue susie suzy; susanna: sue susie; suzanne: sue suzy; svetlana: sveta;
sylvester: sly; tatiana: tanya; terence: terry; teresa: terri terry tess tessa; theodore: ted teddy theo;
theresa: terri terry tess tessa; thomas: thom tom tommy; timothy: tim timmy; tobias: tobi toby; ulrich: uli;
ursula: ulla uschi; valerie: val; veronica: ronnie; victor: vic; victoria: tori vicki vicky; vincent: vin vince vinnie;
virginia: ginger ginny; vivian: viv; vladimir: volodya vova; wallace: wally; walter: wally walt; wesley: wes;
wilfred: fred wilf; wilhelm: willi; wilhelmina: billie mina; william: bill billie billy liam will willie willy;
winifred: freda winnie; wolfgang: wolf; zachary: zac zach zack`;

const NO_NAMES: readonly string[] = [];
let formalNamesByNickname: ReadonlyMap<string, readonly string[]> | undefined;
let givenNames: ReadonlySet<string> | undefined;

/** The formal given names for which the lower-case `word` is a nickname: `bill` gives `william`. */
export function getFormalNames(word: string): readonly string[] {
  formalNamesByNickname ??= indexNicknames();
  return formalNamesByNickname.get(word) ?? NO_NAMES;
}

/** Whether the lower-case `word` is a formal name or a nickname in the table. */
export function isGivenName(word: string): boolean {
  givenNames ??= new Set(NICKNAME_TABLE.match(/[a-z]+/g));
  return givenNames.has(word);
}

function indexNicknames(): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const entry of NICKNAME_TABLE.split(';')) {
    const [formalName, ...nicknames] = entry.trim().split(/[:\s]+/);
    for (const nickname of nicknames) getOrCreate(index, nickname, () => []).push(formalName);
  }
  return index;
}
