10 rem three windows on the 80-column screen, each scrolling by itself
20 graphic 5:fast:color 6,1:print "{home}{home}{clr}{swlc}";
30 for i=1 to 60:h$=h$+"─":s$=s$+" ":next
40 for w=1 to 3:read l(w),t(w),r(w),b(w),c(w),n$:gosub 300:next
50 data 2,1,18,22,14,"Primes", 22,1,77,14,15,"Wave", 22,17,77,22,8,"Roots"
60 color 5,16:char 1,2,24,"Press any key to leave.":p=1
100 do:n=n+1
110 w=1:gosub 400:gosub 500:print using "######";n;:print using "#########";p;
120 w=2:gosub 400:x=int(28+26*sin(n/2))
130 print mid$("{blu}{lblu}{cyn}{wht}{yel}{lred}",1+x/10,1);" {rvon}";left$(s$,x);
140 w=3:gosub 400:print " The square root of";n;"is";sqr(n);
150 get k$:loop while k$=""
160 slow:color 5,4:print "{home}{home}{clr}{swuc}";:end
300 rem a frame round window w, with its title
310 color 5,c(w):e$=left$(h$,r(w)-l(w)+1)
320 char 1,l(w)-1,t(w)-1,"┌"+e$+"┐":char 1,l(w)-1,b(w)+1,"└"+e$+"┘"
330 for y=t(w) to b(w):char 1,l(w)-1,y,"│":char 1,r(w)+1,y,"│":next
340 color 5,2:char 1,l(w)+1,t(w)-1," "+n$+" ":return
400 rem go to a fresh line at the bottom of window w
410 window l(w),t(w),r(w),b(w):color 5,c(w):char 1,0,b(w)-t(w):print:return
500 rem find the next prime after p
510 do:p=p+1:d=2:do while d*d<=p and p>d*int(p/d):d=d+1:loop:loop until d*d>p
520 return
