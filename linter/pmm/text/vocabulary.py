"""Word lists: which words say nothing, which say little, and which are forms of one another."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ENGLISH_STOP_WORDS = _words("""
a about after again all already also am an and any are aren as at be because been before being both
but by can cannot could couldn d did didn do does doesn doing don during each either else ever every
for from had hadn has hasn have haven having he her here hers him his how i if in into is isn it its
just let ll m many may me might mine much must my no nor not now of off on onto or other our ours
out over please re s shall she should shouldn so some such t than that the their theirs them then
there these they this those through to too until up upon us ve very was wasn we were weren what when
where whether which while who whom whose why will with would wouldn yet you your yours
""")

# German, French, Spanish, Portuguese, Italian, Dutch and Russian, without accents, and without
# those that are English words too. One of them in a text shows that it isn't English.
OTHER_STOP_WORDS = _words("""
aber auch auf aus bei bitte das dass dem den der des diese du ein eine einem einen einer es fur
haben ich ihr im ist kann kannst mir nach nicht noch oder sich sie sind uber und uns unser unsere
vom von warum wie wir wird zu zum zur
au aux avec avons ce ces cette dans de elle en est et il je la le les mais ne nos notre nous ou pas
peux pourquoi que qui quoi sont sur tu un une vous
al como con cual del el esta este hemos las lo los nuestro para pero por puedes se su una
ao com da em nao nosso pelo um uma voce
che della di gli nel non perche sono
dat een het ik niet ons onze voor wij zijn
в во вы для до же за и из или как к ли мы на не но о об он от по при с то у что это я
""")

# What any request may say, whatever it is about. Search uses these words; matching doesn't.
GENERIC_WORDS = _words("""
actually add ahead always another anything ask back bad begin best better bit bring carry change
check come continue could create day decide done draft edit end everything find fine finish first
fix follow get give go good got great handle hello help hey hi idea instead keep kind know last
later leave like little look lot made make maybe mean more most move need never new next nice
nothing ok okay old one only open perfect pick plan prepare put quick quickly ready really remind
resume review right run said same say see seem send set show something soon sorry sort sound start
still stuff sure take task tell thank thanks thing think thread time today tomorrow tried try two
update use used using want way well went work write yeah yes yesterday
""")

# "OK, please carry on", "thanks" and "do it", as they are typed in a chat, in many languages.
FILLER_WORDS = OTHER_STOP_WORDS | _words("""
ah aha alright anyway awesome btw cheers cool dont didnt doesnt cant gonna haha hm hmm id idk im
imo isnt ive kinda lets lol nah nope oh okey oops pls plz proceed tbh thats thx ty ur wanna whatever
whats wont wow ya yea yep yup
alles bitte danke dann genau gern gerne gut hallo ja jetzt klar los mach mache machen mal nein passt
prima schon super vielen dank weiter weitermachen
accord allez alors bien bon bonjour continuez continuons fais faites merci beaucoup non oui parfait
plait salut suite te va vas voila
adelante bueno claro continua continuar dale favor genial gracias hazlo hola listo muchas perfecto
seguir si siga sigamos sigue vale vamos venga
beleza bom certo continuamos faca isso obrigada obrigado ola otimo pode prossiga segue sim tudo
avanti bene ciao fai favore grazie perfetto procedi prosegui pure vai
alsjeblieft bedankt doe doorgaan ga goed graag maar nee verder
dalej dobra dobrze dzieki dziekuje kontynuuj prosze tak devam evet lutfen tamam tesekkurler
bra fortsatt tack takk kiitos jatka lanjut lanjutkan oke terima kasih tolong
ага вперед готово да даваи даваите дальше делаи ладно нет ок окей отлично пожалуиста привет
продолжаи продолжаем продолжим сделаи спасибо хорошо далі добре дякую продовжуи так
ενταξει ευχαριστω ναι συνεχισε
تمام حسنا شكرا نعم تابع استمر בסדר כן תודה תמשיך
""")
# The same where words don't stand apart.
FILLER_PHRASES = _words("""
好的 继续 繼續 下一步 谢谢 謝謝 可以 没问题 沒問題 开始吧 你好 是的 明白 麻烦 请
お願いします お願い ありがとうございます ありがとう 続けて 進めて ください 了解 はい 大丈夫 次へ
감사합니다 고마워 계속해 계속 진행해 좋아요 좋아 주세요 다음 알겠어 धन्यवाद ठीक जारी रखें आगे बढ़ो
ขอบคุณ ทำต่อ โอเค ครับ ค่ะ
""")

# Words so usual in work and in software that two texts may share one by chance.
EVERYDAY_WORDS = _words("""
able above accept access account across act action active actual address adjust admin advice affect
afternoon age agenda ago agree air allow almost alone along alternative although amount analyse
analysis analyze annual answer anyone anyway api app appear application apply approach approve area
argument around array arrive article assert assume attach attempt attention author auto automatic
available average avoid await aware away backend background balance bank bar base basic batch
beautiful become behavior behaviour behind believe below benefit between big bill black blank block
blog blue board body bold book boolean bottom box branch break brief broken browser budget bug build
bullet bump business busy button buy calculate calendar call cancel capital car card care careful
case catch category cause cell center centre certain chance channel chapter character charge chart
chat cheap child choice choose city claim class clean clear click client close code coffee cold
colleague collect color colour column combine command comment commit common company compare compile
complete complex component computer concept condition config configure confirm confuse connect
consider console constant contact contain content context contract control conversation convert cool
copy core correct cost count country couple course cover crash current custom customer cut daily
dark data database date dead deadline deal debug decision deep default define delay delete deliver
demo depend dependency deploy describe description design detail develop developer dictionary diff
difference different difficult dinner direct directory disable discuss display doc document
documentation dollar door double down download draw drive drop due duplicate early easy eat effect
email empty enable endpoint english enough ensure enter entire entry environment equal error
estimate euro even evening event everyone exact example except exception execute exist exit expect
expensive experience explain explanation export express expression extend extra extract face fact
fail failure fair fall false family far fast fault favourite feature feedback feel few field figure
file fill filter final five flag flow focus folder font food foot force forget form formal format
forward four free fresh friday friend friendly front frontend full fun function funny further future
game general generate git goal grammar green group grow guess guide half hand handler happen happy
hard head header heading health hear heavy hide high hint history hit hold holiday home hope hot
hour house html http https huge human image implement import important improve include increase
indent index info information initial inline input insert inside install instance instruction
integer interest interface internal introduce introduction invalid invoice issue item job join joke
json jump key label language large late latest launch layout lead learn least left length less
lesson letter level library life light limit line link lint list listen live load local location
lock log logic long loop lose loss love low lunch machine mail main major manage manager manual map
mark markdown market master match matter maximum measure meet meeting member memory mention menu
merge message method middle mind minimum minor minute miss mistake mode model modify module moment
monday money month morning multiple name native natural near necessary network news night node none
normal note notice null number object offer office often once online operation opinion option order
original otherwise outline output outside overview own package page paper paragraph parameter parent
parse part pass past paste path pattern pay payment people per percent percentage perform
performance perhaps period person personal phone photo phrase picture piece place plain platform
play plus point polish polite possible post power practice prefer present press pretty prevent
previous price print priority private probably problem proceed process produce product production
profile program progress project prompt proper property proposal propose provide public publish pull
purpose push python quality quarter query question quite quote raise random range rate rather raw
reach read readme real reason rebase receive recent recommend record red reduce refactor refer
reference regular relate release remain remember remove rename repeat rephrase replace reply repo
report repository request require research reset resolve resource respond response rest restart
restore result retry return revert rewrite risk role room root rough round route row rule safe sale
sample saturday save schedule screen script search second section select sell sense sentence
separate series serve server service session setting setup several shape share sheet shell shift
short shorten side sign similar simple simplify since single site six size skip slide slow small
social software solution solve someone sometimes source space speak special specific speed spell
spend split spreadsheet src stack staff stage standard state statement status stay step stop store
story straight strange string strong structure style subject submit success suggest suggestion suite
summarise summarize summary sunday support suppose switch syntax system tab table tag talk target
team template ten term terminal test text third though three throw thursday ticket tidy tiny tip
title together tone tonight tool top topic total touch trace traceback track train translate travel
treat tree trigger trouble true trust tuesday turn twice type typo undefined under understand undo
unexpected unit unknown unless unused upgrade upload url useful user usual valid validate value
variable various verify version via video view visit voice wait walk warm warn warning watch water
weather web website wednesday week weekend weekly welcome white whole wide win window wish within
without wonder word world worry worse worth wrap wrong year zero
""")

# Forms that no stemmer joins. Those with a second meaning (left, saw, rose) are not listed.
IRREGULAR_FORMS = """
become became, begin began begun, break broke broken, bring brought, build built, buy bought,
catch caught, child children, choose chose chosen, come came, deal dealt, draw drew drawn,
drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
fight fought, find found, fly flew flown, foot feet, forbid forbade forbidden,
forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone,
grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept,
know knew known, lead led, learn learnt, lend lent, life lives, lose lost, make made, man men,
mean meant, meet met, mouse mice, pay paid, person people, rebuild rebuilt, rewrite rewrote
rewritten, ride rode ridden, run ran, say said, see seen, seek sought, sell sold, send sent,
shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
stand stood, steal stole stolen, stick stuck, swim swam, take took taken, teach taught, tell told,
think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
withdraw withdrew withdrawn, woman women, write wrote written
"""

CALENDAR_WORDS = _words("""
    january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday
""")
